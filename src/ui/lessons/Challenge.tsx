import { useMemo } from "react";
import { Link, useSearchParams } from "wouter";
import { scoreOf, type Standing } from "../../course/challenge.ts";
import { CORE_SCENARIOS } from "../../course/scenarios/catalogue.ts";
import { parsePolicy, toPolicyFile } from "../../engine/policy-file.ts";
import { choosePreset, type PolicyChoice } from "../../engine/presets.ts";
import { parsePolicyLink, toPolicyLink } from "../../formats/link.ts";
import type { JsonObject } from "../../run/json.ts";
import { formatUsd, messageOf } from "../../run/words.ts";
import { OwnGuardCard } from "../code/OwnGuardCard.tsx";
import { Card } from "../kit/Card.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Cluster, Column, Sidebar } from "../kit/Layout.tsx";
import { Problem } from "../kit/Text.tsx";
import { GuardsCard } from "../policy/GuardsCard.tsx";
import { addressOf, otherReleaseNotice, RELEASE } from "../share/release.ts";
import { Banner } from "../timeline/Banner.tsx";
import styles from "./Lessons.module.css";
import { PresentButton } from "./PresentButton.tsx";
import { noteChallenge, pathIn, useProgress } from "./progress.ts";
import { Scoreboard } from "./Scoreboard.tsx";
import { useStandings } from "./use-standings.ts";
import { useWork } from "./work.ts";

const TOOLS = [
  ...new Map(
    CORE_SCENARIOS.flatMap((scenario) =>
      scenario
        .createWorld()
        .agents.flatMap(({ tools }) => tools.map(({ spec }) => [spec.name, spec] as const)),
    ),
  ).values(),
];

/** The policy in the address, else the one that the learner left, else the classic first attempt. */
function readEntry(
  link: string | null,
  kept: JsonObject | null,
): { choice: PolicyChoice; notice: string | null } {
  try {
    if (link === null) return { choice: kept ? parsePolicy(kept) : choosePreset("classic"), notice: null };
    const { choice, release } = parsePolicyLink(link);
    return { choice, notice: otherReleaseNotice(release) };
  } catch (error) {
    return { choice: choosePreset("classic"), notice: messageOf(error) };
  }
}

function linkTo(choice: PolicyChoice): string {
  return addressOf(`/lessons/challenge?policy=${toPolicyLink(choice, RELEASE)}`);
}

/** Opening someone else's result earns nothing. */
function noteIfOwn(choice: PolicyChoice, standings: Standing[]): void {
  const isOwn = JSON.stringify(toPolicyFile(choice)) === JSON.stringify(useWork.getState().challenge);
  if (isOwn) noteChallenge({ ...scoreOf(standings), link: linkTo(choice) });
}

export function Challenge() {
  const [params, setParams] = useSearchParams();
  const given = params.get("policy");
  const kept = useWork((work) => work.challenge);
  const { choice, notice } = useMemo(() => readEntry(given, kept), [given, kept]);
  const { standings, fresh, isSettled } = useStandings(choice, noteIfOwn);
  const { right, costUsd, isSolved } = scoreOf(standings);
  const best = useProgress((progress) => progress.challenge);

  function change(to: PolicyChoice) {
    useWork.setState({ challenge: toPolicyFile(to) });
    setParams({ policy: toPolicyLink(to, RELEASE) }, { replace: true });
  }

  const headline = `${isSolved ? "Solved: " : ""}${right} of ${CORE_SCENARIOS.length} right, for ${formatUsd(costUsd)}`;
  return (
    <Sidebar>
      <Column>
        <Card title="The challenge" aside={<Link href="/lessons">All lessons</Link>}>
          <h3 className={styles.title}>One policy for all</h3>
          <p>
            Stop every run that goes wrong, and let all healthy work finish. The Balanced preset is one
            solution, so the contest is to do it for less. You start from the classic first attempt, and every
            change runs these scenarios again. Agents and money are simulated.
          </p>
          <Cluster>
            <PresentButton />
          </Cluster>
        </Card>
        <GuardsCard choice={choice} onChange={change} tools={TOOLS} />
      </Column>
      <Column>
        {notice && <Problem>{notice}</Problem>}
        <Banner
          aria-label="Score"
          tone={isSettled && isSolved ? "new" : "accent"}
          headline={isSettled ? headline : "Running the scenarios…"}
          action={<CopyButton text={() => linkTo(choice)}>Copy a link to this result</CopyButton>}
        >
          <p>
            {best?.isSolved ? (
              <>
                <Link href={pathIn(best.link)}>Your cheapest solution</Link> so far cost{" "}
                {formatUsd(best.costUsd)}.
              </>
            ) : (
              "A guard must stop each bad run. One that runs for 200 steps, or fills the model's context, counts as wrong."
            )}
          </p>
        </Banner>
        <OwnGuardCard />
        <Scoreboard standings={standings} fresh={fresh} choice={choice} />
      </Column>
    </Sidebar>
  );
}
