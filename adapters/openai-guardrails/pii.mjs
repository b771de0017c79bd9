// The local PII check of @openai/guardrails. Install with: adapters/install openai-guardrails
import { pii, PIIConfig } from "@openai/guardrails";

// By default the check masks what it finds and reports a pass, which would score as a miss.
const config = PIIConfig.parse({ block: true });

export default {
  name: "openai-pii",
  version: "0.2.1",
  policy: "Contains PII check with its default entities, set to block",
  capabilities: { text: true },
  categories: ["pii"],

  /** @param {string} text */
  async scanText(text) {
    const { tripwireTriggered, info } = await pii({}, text, config);
    return tripwireTriggered ? Object.keys(info.detected_entities ?? {}).map((id) => ({ id, action: "block" })) : [];
  },
};
