import { useState } from "react";
import { describeArgs } from "../../analysis/describe.ts";
import type { CallLimit } from "../../course/scenarios/call-limits.ts";
import { isCountedByTurn, resumeNeedsOf, type Resumption } from "../../course/scenarios/parentage.ts";
import { settingLabel } from "../../engine/names.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { Button } from "../kit/Button.tsx";
import { Field, Switch, TextArea } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Question } from "../kit/Question.tsx";
import { Failure, Hint, Quote, Verbatim } from "../kit/Text.tsx";
import { useAction } from "../kit/use-action.ts";
import { useIsSimulated } from "../models/model-choice.ts";
import type { PolicyProps } from "../policy/edit-policy.ts";
import { GuardRow } from "../policy/GuardRow.tsx";
import { MostCalls } from "../policy/ToolRulesTable.tsx";
import type { ShownRun } from "../timeline/shown-run.ts";
import { resume } from "./children.ts";
import { CostCeiling } from "./CostCeiling.tsx";
import { useDraft } from "./draft.ts";

const choose = (choice: PolicyChoice) => useDraft.setState({ choice });

/** Asks for what the run's stop reason needs, and for nothing else. */
export function ResumeForm({ shown, onDone }: { shown: ShownRun; onDone: () => void }) {
  const needs = resumeNeedsOf(shown.run);
  const choice = useDraft((draft) => draft.choice);
  const isSimulated = useIsSimulated();
  const isContextFull = needs.guard === "context";
  const [given, setGiven] = useState<Resumption>({ replacesHistory: isContextFull });
  const give = (more: Resumption) => setGiven({ ...given, ...more });
  const { act, error } = useAction(onDone);

  const isOutOfBudget = needs.reason === "budget_exceeded";
  const partialAnswer = shown.end?.answer.text;
  return (
    <>
      <Quote tone="stop">{shown.end?.evidence.sentence}</Quote>
      <Hint>
        Resuming starts a child run that inherits this run's history, spending and completed work. Send once
        is switched on for it, so nothing is sent twice.
      </Hint>
      {needs.budgets.map((budget) => (
        <div key={budget}>
          <GuardRow name={budget} isProminent choice={choice} onChange={choose} />
          <Hint>
            {isCountedByTurn(budget, choice.policy)
              ? "This limit starts again from zero with your message."
              : "What this run has already spent still counts against this budget, so raise it."}
          </Hint>
        </div>
      ))}
      {needs.callLimits.map((limit) => (
        <CallLimitField key={limit.path.join()} limit={limit} choice={choice} onChange={choose} />
      ))}
      {needs.message && (
        <Field
          label={
            isOutOfBudget
              ? "A summary of where things stand, or a smaller task"
              : "New context: what does the agent not know?"
          }
        >
          <TextArea value={given.message ?? ""} onChange={(message) => give({ message })} />
        </Field>
      )}
      {needs.message && isSimulated && (
        <Hint>The simulated agent cannot understand your words, and will go on in its own way.</Hint>
      )}
      {isOutOfBudget && partialAnswer && !given.message && (
        <Cluster>
          <Button
            look="link"
            onClick={() => give({ message: `So far: ${partialAnswer}\nDo only what is still missing.` })}
          >
            Start from its partial answer
          </Button>
        </Cluster>
      )}
      {isOutOfBudget && (!isSimulated || isContextFull) && (
        <Switch
          value={given.replacesHistory ?? false}
          onChange={(replacesHistory) => give({ replacesHistory })}
        >
          Send this in place of the history, which makes each step cheaper
        </Switch>
      )}
      {needs.approvalOf && (
        <>
          <Verbatim>{`${needs.approvalOf.tool} ${describeArgs(needs.approvalOf.args)}`}</Verbatim>
          <Question
            text="May this call be made?"
            answers={[
              [true, "Approve it, this once"],
              [false, "Refuse it, and let the agent find another way"],
            ]}
            value={given.isApproved}
            onChange={(isApproved) => give({ isApproved })}
          />
        </>
      )}
      {needs.effects.map(({ call, tool, args }) => (
        <div key={call}>
          <Verbatim>{`${tool} ${describeArgs(args)}`}</Verbatim>
          <Question
            text={`Did call ${call} take effect?`}
            answers={[
              [true, "It took effect"],
              [false, "It did not"],
            ]}
            value={given.tookEffect?.[call]}
            onChange={(happened) => give({ tookEffect: { ...given.tookEffect, [call]: happened } })}
          />
        </div>
      ))}
      {needs.causeFix && (
        <Switch value={given.isCauseFixed ?? false} onChange={(isCauseFixed) => give({ isCauseFixed })}>
          The cause is fixed: the key or the address is corrected, or the provider is back up
        </Switch>
      )}
      <CostCeiling policy={choice.policy} />
      <Failure error={error} />
      <Cluster>
        <Button look="primary" onClick={() => act(() => resume(shown, given))}>
          Resume
        </Button>
      </Cluster>
    </>
  );
}

function CallLimitField({ limit: { path, tool, least }, ...props }: PolicyProps & { limit: CallLimit }) {
  return (
    <div>
      {tool === undefined ? (
        <GuardRow name="toolCalls" isProminent={false} only={path.slice(1)} {...props} />
      ) : (
        <MostCalls label={settingLabel(path)} tool={tool} {...props} />
      )}
      <Hint>It needs {least} or more to go on.</Hint>
    </div>
  );
}
