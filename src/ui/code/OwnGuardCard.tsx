import { useState, type ReactNode } from "react";
import { FIRST_GUARD } from "../../course/first-guard.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { later } from "../kit/later.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Problem } from "../kit/Text.tsx";
import { offerUndo } from "../kit/undo.ts";
import { useOwnGuard } from "./own-guard.ts";
import { ScoreTable } from "./ScoreTable.tsx";
import { useGuardScore } from "./use-guard-score.ts";

const CodeEditor = later(async () => (await import("./CodeEditor.tsx")).CodeEditor);

interface OwnGuardCardProps {
  startsOpen?: boolean;
  /** What went wrong with this very code in a run. */
  runProblem?: string;
  /** Beside the button that scores it. */
  children?: ReactNode;
}

export function OwnGuardCard({ startsOpen = false, runProblem, children }: OwnGuardCardProps) {
  const [isOpen = startsOpen, setOpen] = useState<boolean>();
  const { code } = useOwnGuard();
  const { score, scored, problem, isScoring } = useGuardScore(code);

  function startAgain() {
    useOwnGuard.setState({ code: FIRST_GUARD });
    offerUndo({ text: "Your guard is back at its start.", undo: async () => useOwnGuard.setState({ code }) });
  }

  const aside = (
    <Cluster>
      {isOpen && code !== FIRST_GUARD && (
        <Button look="link" onClick={startAgain}>
          Start again
        </Button>
      )}
      <Button look="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Hide" : "Write one, and score it"}
      </Button>
    </Cluster>
  );
  return (
    <Card title="Your own guard" aside={aside}>
      {isOpen && (
        <>
          <CodeEditor
            label="Your guard's code"
            value={code}
            onChange={(to) => useOwnGuard.setState({ code: to })}
            problem={problem ?? runProblem}
          />
          <Cluster>
            <Button look="primary" disabled={isScoring} onClick={score}>
              {isScoring ? "Scoring…" : "Score it"}
            </Button>
            {children}
          </Cluster>
          {problem && <Problem>{problem}</Problem>}
          {scored && <ScoreTable {...scored} isStale={scored.code !== code} />}
        </>
      )}
    </Card>
  );
}
