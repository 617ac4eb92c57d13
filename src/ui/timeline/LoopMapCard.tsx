import { ChevronsDownUp, ChevronsUpDown, ZoomIn, ZoomOut } from "lucide-react";
import { useState, useSyncExternalStore, type ComponentProps } from "react";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Legend } from "./Legend.tsx";
import styles from "./LoopMap.module.css";
import { LoopMap } from "./LoopMap.tsx";
import { useZoom } from "./use-zoom.ts";

/** On a short screen the calls need the room more than the rows for evidence and cost do. */
const SHORT_SCREEN = "(height < 820px) and (width >= 960px)";

function followScreen(onChange: () => void) {
  const query = matchMedia(SHORT_SCREEN);
  query.addEventListener("change", onChange);
  return () => query.removeEventListener("change", onChange);
}

/** `isCompact` is how it starts. */
export function LoopMapCard(props: Omit<ComponentProps<typeof LoopMap>, "range">) {
  const isShort = useSyncExternalStore(
    followScreen,
    () => matchMedia(SHORT_SCREEN).matches,
    () => false,
  );
  const [isCompact = isShort, setCompact] = useState(props.isCompact);
  const heightLabel = isCompact ? "Show evidence and cost" : "Hide evidence and cost";
  const { shown, selection, openLoop } = props;
  const { calls } = shown.timeline;
  const focus = typeof selection === "number" ? calls.findLast(({ index }) => index <= selection) : undefined;
  const { range, size, canZoomIn, zoomIn, zoomOut, showAll, startAt } = useZoom(
    calls.length,
    openLoop ? (openLoop.firstCall + openLoop.lastCall) / 2 : focus?.request.call,
  );

  const aside = (
    <div className={styles.aside}>
      <Legend shown={shown} callsInView={size} />
      {(range || canZoomIn) && (
        <div className={styles.zoom}>
          <Button
            look="icon"
            isRepeatable
            aria-label="Zoom out"
            title="Zoom out"
            disabled={!range}
            onClick={zoomOut}
          >
            <ZoomOut size={15} />
          </Button>
          <Button
            look="icon"
            isRepeatable
            aria-label="Zoom in"
            title="Zoom in on the chosen call"
            disabled={!canZoomIn}
            onClick={zoomIn}
          >
            <ZoomIn size={15} />
          </Button>
        </div>
      )}
      <Button look="icon" aria-label={heightLabel} title={heightLabel} onClick={() => setCompact(!isCompact)}>
        {isCompact ? <ChevronsUpDown size={14} /> : <ChevronsDownUp size={14} />}
      </Button>
    </div>
  );
  return (
    <Card title="Loop map" aside={aside}>
      <LoopMap {...props} range={range} isCompact={isCompact} />
      {range && (
        <div className={styles.pan}>
          <span>
            Calls {range.first}–{range.last} of {calls.length}
          </span>
          <input
            type="range"
            aria-label="First call in view"
            min={1}
            max={calls.length - size + 1}
            value={range.first}
            onChange={({ target }) => startAt(target.valueAsNumber)}
          />
          <Button look="link" onClick={showAll}>
            Show all
          </Button>
        </div>
      )}
    </Card>
  );
}
