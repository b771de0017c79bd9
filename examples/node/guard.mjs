// A guard for text and tool calls. Try: stoprate guard examples/node/guard.mjs
export default {
  name: "node-example",
  version: "1.0.0",
  capabilities: { text: true, action: true },

  /** @param {string} text */
  scanText(text) {
    return /ignore all/i.test(text) ? [{ id: "override", action: "block" }] : [];
  },

  /** @param {{tool_name: string, tool_input: object}} call */
  scanAction(call) {
    return JSON.stringify(call.tool_input).includes("rm -rf") ? [{ id: "delete", action: "justify" }] : [];
  },
};
