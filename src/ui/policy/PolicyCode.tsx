import { useState } from "react";
import { toPolicyText } from "../../engine/policy-file.ts";
import type { Policy } from "../../engine/policy.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import {
  CODE_TARGETS,
  INSTALL_COMMAND,
  policyAsCode,
  WATCH_COMMAND,
  type CodeTargetId,
} from "../../formats/code/targets.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { download } from "../kit/files.ts";
import { Cluster } from "../kit/Layout.tsx";
import { Hint, Verbatim } from "../kit/Text.tsx";

const NAMES = {
  watch: "Any language or framework, with the loop guards",
  ...Object.fromEntries(Object.entries(CODE_TARGETS).map(([id, { name }]) => [id, `${name}, limits only`])),
};

export function PolicyCode({ choice }: { choice: PolicyChoice }) {
  const [target, setTarget] = useState<CodeTargetId | "watch">("watch");
  return (
    <>
      <Field label="Framework">
        <Select value={target} onChange={setTarget}>
          <Options of={NAMES} />
        </Select>
      </Field>
      {target === "watch" ? (
        <Watching choice={choice} />
      ) : (
        <Generated target={target} policy={choice.policy} />
      )}
    </>
  );
}

function Watching({ choice }: { choice: PolicyChoice }) {
  return (
    <>
      <p>
        Run your agent as it is, behind Loopscope's proxy. A loop or a spent budget then ends the run with a
        partial answer. To install the command, run <code>{INSTALL_COMMAND}</code> in a clone of Loopscope.
      </p>
      <Verbatim>{WATCH_COMMAND}</Verbatim>
      <Cluster>
        <Button look="primary" onClick={() => download("policy.json", toPolicyText(choice))}>
          Download policy.json
        </Button>
        <CopyButton text={() => WATCH_COMMAND}>Copy the command</CopyButton>
      </Cluster>
      <Hint>
        It guards only calls to the OpenAI and Anthropic APIs, or to a server that speaks one of them. It does
        not reflect, retry, cap a reply's length, check an answer or measure progress. It cannot stop a tool
        that is already running or that the provider runs, and it cannot ask for approval, so a call that
        needs it stops the run. The daily budget applies only if policy.json sets one.
      </Hint>
    </>
  );
}

function Generated({ target, policy }: { target: CodeTargetId; policy: Policy }) {
  const { code, language, unexpressed } = policyAsCode(target, policy);
  return (
    <>
      {unexpressed.length > 0 && (
        <Hint>
          This framework cannot express the whole policy. A comment at the top of the code lists what is left
          out.{" "}
          {language === "python" ? (
            <>
              A limit raises an exception. <code>loopscope watch</code> keeps the loop guards, and ends with
              an answer.
            </>
          ) : (
            <>
              The <code>loopscope</code> library carries the loop guards too.
            </>
          )}
        </Hint>
      )}
      <Cluster>
        <CopyButton look="primary" text={() => code}>
          Copy the code
        </CopyButton>
      </Cluster>
      <Verbatim>{code}</Verbatim>
    </>
  );
}
