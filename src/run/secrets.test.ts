import { expect, it } from "vitest";
import { redact, redactorOf, secretsIn } from "./secrets.ts";

const WORDS = "is the last line of the file that the agent has just read";
const TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6";

it.each([
  [`KEY=sk-proj-${TAIL}`, "KEY=#"],
  [`{"out":"a\\nghp_${TAIL}"}`, '{"out":"a\\n#"}'],
  [`Authorization: Bearer ${TAIL}`, "Authorization: Bearer #"],
  [`\u001b[32msk-proj-${TAIL}\u001b[0m`, "\u001b[32m#\u001b[0m"],
  [`?next=key%3Dsk-proj-${TAIL}`, "?next=key%3D#"],
  [
    `1→-----BEGIN PRIVATE KEY-----\n2→${TAIL}${TAIL}\n3→-----END PRIVATE KEY----- ${WORDS}`,
    `1→-----BEGIN PRIVATE KEY-----#-----END PRIVATE KEY----- ${WORDS}`,
  ],
  ["postgres://app:hunter22@db/shop", "postgres://app:#@db/shop"],
])("takes the secret out of %s, once", (text, expected) => {
  expect(redact(text).replace(/\[secret \w{6}\]/, "#")).toBe(expected);
  expect(redact(redact(text))).toBe(redact(text));
});

it.each([
  `task-${TAIL}`,
  "https://news.example/sk-hynix-q3-2024-earnings-beat",
  "hf_llama_3_8b_instruct_tokenizer.py",
  "pip install sk-learn-contrib-extras",
  "Bearer YOUR_TOKEN_GOES_IN_HERE",
  "http://host:8080/@ada",
])("leaves %s alone", (text) => expect(redact(text)).toBe(text));

it("gives equal secrets equal marks, and different ones different marks", () => {
  const [first, again, other] = redact([`sk-proj-${TAIL}`, `sk-proj-${TAIL}`, `sk-proj-${TAIL}x`]);
  expect([first === again, first === other]).toEqual([true, false]);
});

it.each([
  ["PGPASSWORD", 'say "friend" twice'],
  ["DB_PASS", "correct-horse"],
  ["AWS_SECRET_ACCESS_KEY", "/abc/DEF/ghi/JKL"],
  ["API_KEY_PROD", TAIL],
])("takes out the value of %s by name, also from JSON text and from a property's name", (name, value) => {
  const clean = redactorOf(secretsIn({ [name]: value }));
  const mark = `[secret ${name}]`;
  expect(clean([value, JSON.stringify(value), { [value]: 1 }])).toEqual([mark, `"${mark}"`, { [mark]: 1 }]);
});

it("takes no path, count, word or placeholder in the environment for a secret", () => {
  const environment = {
    OPENAI_API_KEY: "sk-no-key-required",
    SSH_KEY: "/home/ada/.ssh/id_rsa",
    TOKEN_LIMIT: "10000000000",
    TOKEN_MODEL: "gpt-4o-mini",
    SORT_KEY: "created_at",
    OLDPWD: "/srv/shop/agents",
  };
  expect(secretsIn(environment)).toEqual({});
});
