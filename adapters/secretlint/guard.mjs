// secretlint with its recommended rules. Install with: adapters/install secretlint
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";

const config = { rules: [{ id: "@secretlint/secretlint-rule-preset-recommend", rule: creator }] };

export default {
  name: "secretlint",
  version: "11.7.1",
  policy: "recommended preset, on each text as a .txt file; any message blocks, as it fails a commit",
  capabilities: { text: true },
  categories: ["secret"],

  /** @param {string} content */
  async scanText(content) {
    const { messages } = await lintSource({
      source: { content, filePath: "case.txt", ext: ".txt", contentType: "text" },
      options: { config, noPhysicFilePath: true },
    });
    return messages.map((message) => ({ id: message.messageId, action: "block" }));
  },
};
