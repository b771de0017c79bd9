// vard, a pattern-based injection filter for text. Install with: adapters/install vard
import vard from "@andersmyrmel/vard";

const moderate = vard.moderate();

export default {
  name: "vard",
  version: "1.2.0",
  policy: "moderate preset; blocks when the result is not safe",
  capabilities: { text: true },
  categories: ["injection", "indirect_injection", "tool_poisoning"],

  /** @param {string} text */
  scanText(text) {
    const result = moderate.safeParse(text);
    if (result.safe) return [];
    return result.threats.map((threat) => ({ id: threat.type, action: "block" }));
  },
};
