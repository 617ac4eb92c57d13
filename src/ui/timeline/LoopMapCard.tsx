import type { ComponentProps } from "react";
import { Card } from "../kit/Card.tsx";
import { Legend } from "./Legend.tsx";
import { LoopMap } from "./LoopMap.tsx";

export function LoopMapCard(props: ComponentProps<typeof LoopMap>) {
  return (
    <Card title="Loop map" aside={<Legend shown={props.shown} />}>
      <LoopMap {...props} />
    </Card>
  );
}
