import { Link, useParams } from "wouter";
import { SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { parseLoopscopeFile } from "../../formats/import/loopscope-file.ts";
import { parseJson } from "../../run/json.ts";
import { importOwnScenarios } from "../../storage/own-scenarios.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Options, Select } from "../kit/Controls.tsx";
import { Empty } from "../kit/Empty.tsx";
import { FileButton } from "../kit/FileButton.tsx";
import { textOfFile } from "../kit/files.ts";
import { Cluster } from "../kit/Layout.tsx";
import { Failure } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { navigate } from "../routing.ts";
import { Editor } from "./Editor.tsx";
import { createScenario, useOwnScenarios } from "./own-scenarios.ts";
import styles from "./ScenariosScreen.module.css";

const BUILT_IN = Object.fromEntries(SCENARIOS.map(({ id, title }) => [id, title]));

export function ScenariosScreen() {
  const { id } = useParams();
  const { data: scenarios, error } = useOwnScenarios();
  const action = useAction();
  const opened = scenarios?.find((scenario) => scenario.id === id);
  const problem = error ?? action.error;

  return (
    <div className={styles.screen}>
      <Card title="Your scenarios" className={styles.list}>
        {scenarios?.map((scenario) => (
          <Link
            key={scenario.id}
            href={`/scenarios/${scenario.id}`}
            aria-current={scenario === opened ? "page" : undefined}
          >
            {scenario.title || "Untitled scenario"}
          </Link>
        ))}
        <Cluster>
          <Button onClick={() => action.act(() => createScenario())}>New scenario</Button>
          <FileButton onFiles={([file]) => action.act(() => importFile(file))}>Import</FileButton>
        </Cluster>
        <Select
          aria-label="Copy a built-in scenario"
          value=""
          onChange={(from) => action.act(() => createScenario(from))}
        >
          <Options of={{ "": "Copy a built-in task…", ...BUILT_IN }} />
        </Select>
        <Failure error={problem} />
      </Card>
      {opened && <Editor key={opened.id} stored={opened} />}
      {scenarios && !opened && (
        <Empty title={id ? "This scenario is not stored in this browser" : "Try your own agent"}>
          <p>
            Give it a task, a prompt, documents to search and tools: canned replies, functions, HTTP requests
            or an MCP server's. Then run it on a real model, under any policy.
          </p>
          <Button look="primary" onClick={() => action.act(() => createScenario())}>
            Write a scenario
          </Button>
        </Empty>
      )}
    </div>
  );
}

async function importFile(file: File): Promise<void> {
  const { scenarios } = parseLoopscopeFile(parseJson(await textOfFile(file)));
  if (scenarios.length === 0) throw new Error(`${file.name} holds no scenarios.`);
  const [id] = await importOwnScenarios([...scenarios]);
  navigate(`/scenarios/${id}`);
}
