import { useState } from "react";
import { Link } from "wouter";
// oxlint-disable-next-line import/default -- Vite gives the file's text.
import text from "../../../docs/glossary.md?raw";
import { Card, Part } from "../kit/Card.tsx";
import { TextInput } from "../kit/Controls.tsx";
import { Page } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { ShortcutList } from "./ShortcutList.tsx";

/** The docs' glossary has a heading for each topic, and a line for each term. */
const TOPICS = text
  .replace(/\[([^\]]+)\]\([^)]+\)|`/g, "$1")
  .split(/^## /m)
  .slice(1)
  .map((topic) => ({ title: topic.split("\n")[0] ?? "", terms: topic.match(/(?<=^- ).+/gm) ?? [] }));

export function Help() {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const found = TOPICS.map(({ title, terms }) => ({
    title,
    terms: terms.filter((term) => term.toLowerCase().includes(wanted)),
  })).filter(({ terms }) => terms.length > 0);
  return (
    <Page>
      <Card title="Where to go">
        <p>
          The <Link href="/playground">Playground</Link> runs an agent under limits that you choose. The{" "}
          <Link href="/lessons">Lessons</Link> teach those limits one at a time.{" "}
          <Link href="/runs">Runs</Link> finds the loops in your own agent's traces.
        </p>
      </Card>
      <Card title="Glossary">
        <TextInput
          type="search"
          aria-label="Find a word"
          placeholder="Find a word"
          value={search}
          onChange={setSearch}
        />
        {found.map(({ title, terms }) => (
          <Part key={title} title={title}>
            {terms.map((term) => (
              <p key={term}>
                {term.split("**").map((words, place) => (place % 2 ? <b key={place}>{words}</b> : words))}
              </p>
            ))}
          </Part>
        ))}
        {found.length === 0 && <Hint>The glossary does not have that word.</Hint>}
      </Card>
      <Card title="Keyboard shortcuts">
        <ShortcutList />
      </Card>
    </Page>
  );
}
