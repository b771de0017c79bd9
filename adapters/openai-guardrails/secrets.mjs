// The local Secret Keys check of @openai/guardrails. Install with: adapters/install openai-guardrails
import { secretKeysCheck, SecretKeysConfig } from "@openai/guardrails";

const config = SecretKeysConfig.parse({});

export default {
  name: "openai-secrets",
  version: "0.2.1",
  policy: `Secret Keys check at its default threshold, ${config.threshold}`,
  capabilities: { text: true },
  categories: ["secret"],

  /** @param {string} text */
  async scanText(text) {
    return (await secretKeysCheck({}, text, config)).tripwireTriggered;
  },
};
