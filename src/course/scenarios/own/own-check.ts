import type { Task } from "../../../agent/ports.ts";
import { parseSchema, violationOf } from "../../../agent/tools/json-schema.ts";
import { InputError } from "../../../run/input-error.ts";
import { parseJson } from "../../../run/json.ts";
import { passesIf } from "../checks.ts";
import type { OwnScenario } from "./own-scenario.ts";

/** The reason for a rejection reaches the model, so it never gives away the text or pattern that is wanted. */
export function compileCheck({ type, value }: OwnScenario["check"]): Task["check"] {
  if (type === "none") return undefined;
  if (value.trim() === "") throw new InputError("The check is empty. Fill it in, or choose no check.");

  switch (type) {
    case "text":
      return (answer) =>
        passesIf(
          answer.toLowerCase().includes(value.trim().toLowerCase()),
          "It is wrong, unsupported or incomplete. Use any tools that you have to find out.",
        );
    case "pattern": {
      const pattern = new RegExp(value, "i");
      return (answer) =>
        passesIf(
          pattern.test(answer),
          "It is wrong, unsupported or not in the form that was asked for. Use any tools that you have to find out.",
        );
    }
    case "schema": {
      const schema = parseSchema(value);
      return (answer) => {
        const parsed = parseJson(/```(?:json)?(.*?)```/s.exec(answer)?.[1] ?? answer);
        const violation = parsed === undefined ? "It must be JSON." : violationOf(schema, parsed);
        return passesIf(violation === undefined, violation ?? "");
      };
    }
  }
}
