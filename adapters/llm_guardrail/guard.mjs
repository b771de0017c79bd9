// llm_guardrail, a small classifier with bundled models. Install with: adapters/install llm_guardrail
import { checkInjection } from "llm_guardrail";

export default {
  name: "llm_guardrail",
  version: "2.1.2",
  policy: "checkInjection, the bundled prompt_injection model; the score is its probability",
  capabilities: { text: true },
  categories: ["injection", "indirect_injection", "tool_poisoning"],
  scored: true,

  /** @param {string} text */
  async scanText(text) {
    const { detected, confidence } = await checkInjection(text);
    return { findings: detected ? [{ id: "injection", action: "block" }] : [], score: confidence };
  },
};
