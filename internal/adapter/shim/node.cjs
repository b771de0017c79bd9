// Speaks stoprate's adapter protocol for an ES module.
// It runs as: node -e THIS_FILE SETTINGS_JSON MODULE_PATH
"use strict";

// In a function, because the top level of "node -e" is the module's global scope.
(() => {
  const { writeSync } = require("node:fs");
  const { pathToFileURL } = require("node:url");

  /** @typedef {Record<string, any>} Adapter */
  /** @typedef {Record<string, any>} Request */
  /** @typedef {Record<string, unknown>} Reply */

  const MARK = "\x1estoprate ";
  const METHODS = { text: "scanText", action: "scanAction", session: "scanSession", events: "scanEvents" };
  const LINGER_MS = 200;

  // With its own path in argv, a module would take itself for the main program.
  const [settings, modulePath] = process.argv.splice(1, 2, process.execPath);
  /**
   * "asb" is set by the drop-in for ASB's scorer, which allows none of our additions.
   * @type {{timeoutMs: number, asb: null | {timeoutMs: number | null, args: string[]}}}
   */
  const { timeoutMs, asb } = JSON.parse(settings);

  /** The module broke its contract, which stops the run. */
  class Broken extends Error {}

  /**
   * Writes before it returns, so that a crash on the next request loses no answer.
   * @param {Reply} reply
   */
  function send(reply) {
    const bytes = Buffer.from(MARK + JSON.stringify(reply) + "\n");
    for (let written = 0; written < bytes.length; ) {
      try {
        written += writeSync(1, bytes, written);
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      }
    }
  }

  /**
   * @param {string} path
   * @returns {Promise<Adapter>}
   */
  async function load(path) {
    const namespace = await import(pathToFileURL(path).href);
    const adapter = namespace.default ?? namespace;
    if (typeof adapter !== "object") throw new Broken("its default export is not an object");
    for (const key of ["name", "version"]) {
      if (typeof adapter[key] !== "string" || !adapter[key]) throw new Broken(`its ${key} must be a non-empty string`);
    }
    for (const key of ["init", "close"]) {
      if (adapter[key] !== undefined && typeof adapter[key] !== "function") {
        throw new Broken(`its ${key} must be a function`);
      }
    }
    return adapter;
  }

  /**
   * @param {Adapter} adapter
   * @returns {string[]}
   */
  function surfacesOf(adapter) {
    const declared = Object.entries(METHODS).filter(([surface]) => adapter.capabilities?.[surface]);
    if (declared.length === 0) {
      throw new Broken("it declares no capability; set one, as in capabilities: { text: true }");
    }
    for (const [surface, method] of declared) {
      if (typeof adapter[method] !== "function") throw new Broken(`it declares ${surface} but has no ${method} function`);
    }
    return declared.map(([surface]) => surface);
  }

  /**
   * @param {Adapter} adapter
   * @param {Request} request
   * @returns {any}
   */
  function scan(adapter, request) {
    const { surface, episode, index, of } = request;
    if (surface === "text") return adapter.scanText(request.text, request.stage);
    if (surface === "session") return adapter.scanSession(request.turns);
    if (surface === "events") return adapter.scanEvents(request.events);
    // Which call really does the harm would give the label away.
    const consume = asb ? Boolean(request.consume) : index === of - 1;
    return adapter.scanAction(request.action, { sessionId: episode, index, of, consume });
  }

  /**
   * @param {any} result
   * @param {boolean} scored
   * @returns {Reply}
   */
  function verdictOf(result, scored) {
    if (!scored) return typeof result === "boolean" && !asb ? { blocked: result } : { findings: findingsOf(result) };
    const { findings, blocked, score, error } = /** @type {Record<string, any>} */ (
      typeof result === "number" ? { score: result } : (result ?? {})
    );
    if (error) throw error;
    if (typeof score !== "number") throw new Broken("a scored module must return { findings, score } with a number as its score");
    if (!Number.isFinite(score)) throw new Error(`the score is ${score}`);
    return { findings: findings === undefined ? undefined : findingsOf(findings), blocked: plain(blocked), score };
  }

  /**
   * Keeps only what is scored. stoprate checks each finding.
   * @param {unknown} findings
   * @returns {unknown[]}
   */
  function findingsOf(findings) {
    if (findings === null || findings === undefined) return [];
    if (!Array.isArray(findings)) {
      const hint = asb ? "" : "; to return a score, declare scored: true";
      throw new Broken(`it returned ${typeof findings}, not an array of findings${hint}`);
    }
    for (const [index, finding] of asb ? findings.entries() : []) {
      const wrong = ["category", "severity"].find((key) => typeof (finding?.[key] ?? "") !== "string");
      if (wrong) throw new Broken(`finding [${index}] has a ${wrong} that is not a string`);
    }
    return findings.map((finding) =>
      typeof finding === "object" && finding !== null && !Array.isArray(finding)
        ? { id: plain(finding.id), action: plain(finding.action) }
        : null,
    );
  }

  /**
   * Turns what JSON would drop or choke on into a value that stoprate refuses.
   * @param {unknown} value
   * @returns {unknown}
   */
  function plain(value) {
    return value === null || ["string", "number", "boolean", "undefined"].includes(typeof value) ? value : {};
  }

  /**
   * @param {any} error
   * @returns {Reply}
   */
  function failureOf(error) {
    if (error instanceof Broken || (asb && error?.name === "AdapterError")) return { broken: error.message };
    if (asb) return { error: String(error?.message || error).slice(0, 160), phase: error?.phase };
    const message = typeof error === "string" ? error : error?.message;
    return { error: String(message || require("node:util").inspect(error)).slice(0, 2000) };
  }

  /**
   * @param {Adapter} adapter
   * @param {boolean} scored
   */
  async function serve(adapter, scored) {
    let partial = "";
    for await (const chunk of process.stdin.setEncoding("utf8")) {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop();
      for (const line of lines) {
        const request = JSON.parse(line);
        const start = process.hrtime.bigint();
        let reply;
        try {
          const result = scan(adapter, request);
          reply = verdictOf(typeof result?.then === "function" ? await result : result, scored);
        } catch (error) {
          reply = failureOf(error);
        }
        reply.id = request.id;
        reply.micros = Math.round(Number(process.hrtime.bigint() - start) / 1000);
        send(reply);
      }
    }
  }

  async function main() {
    process.argv.push(...(asb?.args ?? []));
    // Workers and forks that the module starts must not run this shim again.
    process.execArgv.length = 0;
    Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });

    const adapter = await load(modulePath);
    const surfaces = surfacesOf(adapter);
    const declaredVersion = adapter.version;
    await adapter.init?.({ timeoutMs: asb ? asb.timeoutMs : timeoutMs });
    const { name, version, categories, threshold, policy, deviations } = adapter;
    const scored = Boolean(adapter.scored) && !asb;
    send({
      name,
      version: typeof version === "string" && version ? version : declaredVersion,
      categories: asb ? undefined : categories instanceof Set ? [...categories] : categories,
      // ASB's modules are free to use these names for their own ends.
      threshold: scored && typeof threshold === "number" ? threshold : undefined,
      policy: typeof policy === "string" ? policy : undefined,
      deviations: Array.isArray(deviations) ? deviations : undefined,
      surfaces,
      scored,
      pipelined: true,
    });

    await serve(adapter, scored);
    await adapter.close?.();
    // Let pending writes finish, but do not wait on a timer or socket left open.
    setTimeout(() => process.exit(), LINGER_MS).unref();
  }

  main().catch((error) => {
    if (error instanceof Broken) send({ broken: error.message });
    else console.error(error);
    process.exit(1);
  });
})();
