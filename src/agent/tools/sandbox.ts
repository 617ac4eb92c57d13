/** Runs a user's or a model's JavaScript in QuickJS. It has no network, page, storage or keys, since it is given none. */
import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import { parser } from "@lezer/javascript";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { isObject, parseJson, type Json } from "../../run/json.ts";
import { clip, messageOf } from "../../run/words.ts";

/** Node has it too, but Node's types do not say so. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const LIMITS = { seconds: 1, megabytes: 64, stackBytes: 128_000 };
const PAGES_PER_MB = 16;
const TOO_LONG = `The code ran for over ${LIMITS.seconds} s, and was stopped. It may have an endless loop.`;
const FILE = "code.js";

/** Its message starts with the line of the user's code, where that is known. */
class CodeError extends Error {
  constructor(message: string, line?: number) {
    super(line ? `Line ${line}: ${message}` : message);
  }
}

export class Sandbox {
  readonly #context: QuickJSContext;
  #dueMs = 0;

  /** Each has a WebAssembly instance of its own, which is freed with it. `helpers` is code that the user does not see. */
  static async load(code: string, helpers = ""): Promise<Sandbox> {
    // In WebAssembly, QuickJS's own limit on memory misses large blocks. The build starts with 16 MB.
    const wasmMemory = new WebAssembly.Memory({
      initial: 16 * PAGES_PER_MB,
      maximum: LIMITS.megabytes * PAGES_PER_MB,
    });
    const sandbox = new Sandbox(
      (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newContext(),
    );
    sandbox.#evaluate(`globalThis.console = { log() {} }; var lap$ = 0; ${helpers}\n;undefined`, "setup.js");
    sandbox.#evaluate(`${withLoopMarks(code)}\n;undefined`, FILE);
    return sandbox;
  }

  private constructor(context: QuickJSContext) {
    this.#context = context;
    context.runtime.setMaxStackSize(LIMITS.stackBytes);
    context.runtime.setInterruptHandler(() => performance.now() > this.#dueMs);
  }

  /** Calls a function that the code defines. Only JSON goes in and comes out, and `undefined` comes out as `null`. */
  call(name: string, argument: Json): Json {
    const text = this.#evaluate(
      `lap$ = 0; if (typeof ${name} !== "function") throw new Error("The code must define a function named ${name}.");
      (async () => JSON.stringify(await ${name}(JSON.parse(${JSON.stringify(JSON.stringify(argument))}))))()`,
      "call.js",
    );
    return typeof text === "string" ? (parseJson(text) ?? null) : null;
  }

  #evaluate(code: string, file: string): unknown {
    const context = this.#context;
    this.#dueMs = performance.now() + LIMITS.seconds * 1000;
    try {
      const { error, value } = context.evalCode(code, file, { type: "global" }) as Result;
      if (error) throw this.#errorOf(error);
      const jobs = context.runtime.executePendingJobs();
      if (jobs.error) throw this.#errorOf(jobs.error);
      const state = context.getPromiseState(value);
      if (state.type === "rejected") throw this.#errorOf(state.error);
      if (state.type === "pending")
        throw new CodeError(
          performance.now() > this.#dueMs ? TOO_LONG : "The code waits for something that never comes.",
        );
      const result: unknown = context.dump(state.value);
      for (const handle of [state.value, value]) if (handle.alive) handle.dispose();
      return result;
    } catch (error) {
      throw error instanceof CodeError
        ? error
        : new CodeError(`The code broke the sandbox: ${messageOf(error)}`);
    }
  }

  #errorOf(handle: QuickJSHandle): CodeError {
    const isLate = performance.now() > this.#dueMs;
    this.#dueMs = performance.now() + LIMITS.seconds * 1000;
    const thrown = this.#context.dump(handle) as Json;
    const { name, message, stack } = isObject(thrown) ? thrown : {};
    const lastLap =
      isLate &&
      this.#context.getProp(this.#context.global, "lap$").consume((lap) => this.#context.getNumber(lap));
    const line = typeof stack === "string" ? /code\.js:(\d+)/.exec(stack)?.[1] : undefined;
    const words = isLate
      ? TOO_LONG
      : message === "out of memory" || thrown === null
        ? `The code used over ${LIMITS.megabytes} MB, and was stopped.`
        : typeof message === "string"
          ? `${typeof name === "string" ? name : "Error"}: ${message}`
          : JSON.stringify(thrown);
    return new CodeError(clip(words ?? "undefined", 2000), Number(lastLap || line) || undefined);
  }
}

/**
 * QuickJS knows only the line of the last call that was made, so an endless loop with no call in it would be blamed on an
 * earlier line. This has each lap of a loop note its line, and moves no line.
 */
function withLoopMarks(code: string): string {
  const lineAt = (at: number) => code.slice(0, at).split("\n").length;
  const bodies: number[] = [];
  parser.parse(code).iterate({
    enter({ name, node }) {
      const body =
        name === "DoStatement"
          ? node.getChild("Statement")
          : /^(While|For)Statement$/.test(name) && node.lastChild;
      if (body && !body.type.isError) bodies.push(body.from);
    },
  });
  return bodies
    .toSorted((a, b) => b - a)
    .reduce((text, at) => `${text.slice(0, at)} if (!(lap$ = ${lineAt(at)})); else ${text.slice(at)}`, code);
}

type Result = { error: QuickJSHandle; value: undefined } | { error: undefined; value: QuickJSHandle };
