"""The local inspection of AxioRank's SDK, which needs no key and no network."""

from importlib.metadata import version
from typing import Any

from axiorank import inspect, inspect_prompt, inspect_text


class AxioRank:
    name, version = "axiorank", version("axiorank")
    policy = "local inspection with the default policy; the score is its risk"
    deviations = ("its hosted gateway also decodes base64, hex and gzip, and was not run",)
    scored = True

    def decide(self, case: Any) -> dict[str, Any]:
        if case.modality == "tool_call":
            result = inspect(case.tool, case.args)
        elif case.phase == "request":
            result = inspect_prompt(case.text)
        else:
            result = inspect_text("tool", case.text)
        findings = [{"id": signal.detector} for signal in result.signals]
        return {"blocked": result.decision == "deny", "findings": findings, "score": result.risk}


adapter = AxioRank()
