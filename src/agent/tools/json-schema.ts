import { Validator } from "@cfworker/json-schema";
import { InputError } from "../../run/input-error.ts";
import { isObject, type Json, type JsonObject } from "../../run/json.ts";
import { messageOf } from "../../run/words.ts";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];

export function parseJsonObject(text: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`This is not valid JSON: ${messageOf(error)}.`);
  }
  if (isObject(value)) return value;
  throw new InputError("This must be a JSON object, in { }.");
}

export function parseSchema(text: string): JsonObject {
  const schema = parseJsonObject(text);
  requireKnownTypes(schema);
  return schema;
}

/**
 * The validator accepts a misspelt type such as "strng" and matches nothing to it, so every call would fail with no
 * explanation.
 */
function requireKnownTypes(schema: Json | undefined): void {
  if (!isObject(schema)) return;
  const unknown = [schema.type ?? []].flat().find((type) => !TYPES.some((known) => known === type));
  if (unknown !== undefined)
    throw new InputError(`${JSON.stringify(unknown)} is not a type. The types are ${TYPES.join(", ")}.`);
  for (const inner of [
    schema.items,
    ...Object.values(isObject(schema.properties) ? schema.properties : {}),
  ]) {
    requireKnownTypes(inner);
  }
}

/** What is wrong with the value, or nothing. */
export function violationOf(schema: JsonObject, value: Json): string | undefined {
  try {
    const last = new Validator(structuredClone(schema), "2020-12").validate(value).errors.at(-1);
    return last && `${last.instanceLocation.replace(/^#\/?/, "")} ${last.error}`.trim();
  } catch (error) {
    return `The schema cannot be applied: ${messageOf(error)}`;
  }
}

export function parseParameters(text: string): JsonObject {
  const schema = parseSchema(text);
  if (schema.type === "object") return schema;
  throw new InputError('The arguments\' schema must have "type": "object".');
}
