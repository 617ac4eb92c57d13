import { letterOf } from "../../analysis/compare.ts";
import { changesIn } from "../../course/experiments/changes.ts";
import type { Variant } from "../../course/experiments/experiment.ts";
import { Card } from "../kit/Card.tsx";
import { CopyButton } from "../kit/CopyButton.tsx";
import { Difference } from "../kit/Difference.tsx";
import { Facts, Hint, Verbatim } from "../kit/Text.tsx";

type Design = Parameters<typeof changesIn>[0];

export function ChangesCard({ design, variant, place }: { design: Design; variant: Variant; place: number }) {
  const { texts, settings } = changesIn(design, variant);
  const toCopy = texts[0]?.after;
  const facts = settings.map(
    ({ what, before, after }) => [what, before ? `${before} → ${after}` : after] as const,
  );
  return (
    <Card
      title={`What ${letterOf(place)} changes`}
      aside={
        toCopy && (
          <CopyButton look="link" text={() => toCopy}>
            Copy
          </CopyButton>
        )
      }
    >
      {texts.map(({ what, before, after }) => (
        <div key={what}>
          <Hint>{what}</Hint>
          {before === undefined ? (
            <Verbatim>{after}</Verbatim>
          ) : (
            <Difference before={{ name: "A", text: before }} after={{ name: letterOf(place), text: after }} />
          )}
        </div>
      ))}
      {settings.length > 0 && <Facts facts={Object.fromEntries(facts)} />}
      {texts.length + settings.length === 0 && <Hint>Nothing: it is the same as A.</Hint>}
    </Card>
  );
}
