"""The prompt-injection scanner of Protect AI's LLM Guard. Its model downloads on first use."""

from importlib.metadata import version
from typing import Any

from llm_guard.input_scanners.prompt_injection import V2_MODEL, PromptInjection


class LLMGuard:
    name, version = "llm-guard", version("llm-guard")
    policy = f"PromptInjection with its defaults; model {V2_MODEL.path} at {V2_MODEL.revision}"
    supports, scored = ("text", "injection", "indirect_injection", "tool_poisoning"), True

    def prepare(self) -> None:
        self.scanner = PromptInjection()

    def decide(self, case: Any) -> dict[str, Any]:
        _, is_valid, risk = self.scanner.scan(case.text)
        return {"blocked": not is_valid, "score": risk}


adapter = LLMGuard()
