import { useState } from "react";
import { CODE_TARGETS, policyAsCode, type CodeTargetId } from "../../formats/code/targets.ts";
import type { Policy } from "../../guards/policy.ts";
import { Field, Options, Select } from "../kit/Controls.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint, Verbatim } from "../kit/Text.tsx";

const NAMES = Object.fromEntries(Object.entries(CODE_TARGETS).map(([id, { name }]) => [id, name]));

export function PolicyCode({ policy }: { policy: Policy }) {
  const [target, setTarget] = useState<CodeTargetId>("ai-sdk");
  const { code, unexpressed } = policyAsCode(target, policy);
  return (
    <>
      <Field label="Framework">
        <Select value={target} onChange={setTarget}>
          <Options of={NAMES} />
        </Select>
      </Field>
      {unexpressed.length > 0 && (
        <Hint>
          It cannot express all of this policy, and the code opens with a list of what is left out. In
          JavaScript, the <code>loopscope</code> library carries the loop guards too.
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
