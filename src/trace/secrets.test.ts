import { expect, it } from "vitest";
import { redact, redactorOf, secretsIn } from "./secrets.ts";

const TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6";

it.each([
  [`KEY=sk-proj-${TAIL}`, "KEY=#"],
  [`{"out":"a\\nghp_${TAIL}"}`, '{"out":"a\\n#"}'],
  [`Authorization: Bearer ${TAIL}`, "Authorization: Bearer #"],
  ["postgres://app:hunter22@db/shop", "postgres://app:#@db/shop"],
])("takes the secret out of %s, once", (text, expected) => {
  expect(redact(text).replace(/\[secret \w{6}\]/, "#")).toBe(expected);
  expect(redact(redact(text))).toBe(redact(text));
});

it.each([
  `task-${TAIL}`,
  "pip install sk-learn-contrib-extras",
  "Bearer YOUR_TOKEN_GOES_IN_HERE",
  "http://host:8080/@ada",
])("leaves %s alone", (text) => expect(redact(text)).toBe(text));

it("gives equal secrets equal marks, and different ones different marks", () => {
  const [first, again, other] = redact([`sk-proj-${TAIL}`, `sk-proj-${TAIL}`, `sk-proj-${TAIL}x`]);
  expect([first === again, first === other]).toEqual([true, false]);
});

it("takes out the environment's secrets by name, and no path, count or placeholder", () => {
  const environment = {
    DB_PASSWORD: 'say "friend" twice',
    OPENAI_API_KEY: "sk-no-key-required",
    SSH_KEY: "/home/ada/.ssh/id_rsa",
    TOKEN_LIMIT: "10000000000",
    MONKEY: "a small capuchin",
  };
  expect(redactorOf(secretsIn(environment))(environment)).toEqual({
    ...environment,
    DB_PASSWORD: "[secret DB_PASSWORD]",
  });
});
