import * as z from "zod";
import { InputError } from "../../run/input-error.ts";
import { asText } from "../../run/json.ts";
import { sized } from "./result-size.ts";
import type { Sandbox } from "./sandbox.ts";
import type { ToolSource } from "./source.ts";

const fields = {
  /** JavaScript that defines `run(args)`. Its variables last the run, and what it throws is the tool's error. */
  code: z.string().optional(),
};

export const CODE: ToolSource<typeof fields> = {
  fields,
  serves: ({ code }) => code !== undefined,
  checks: ({ code = "" }) => [["code", () => requireRun(code)]],
  start({ code = "" }) {
    let loading: Promise<Sandbox> | undefined;
    return async (args) => {
      loading ??= import("./sandbox.ts").then(({ Sandbox }) => Sandbox.load(code));
      return sized("ok", asText((await loading).call("run", args)));
    };
  },
};

function requireRun(code: string): void {
  if (!/\brun\b/.test(code)) throw new InputError("The code must define a function named run.");
}
