/** Thousands of points are drawn on a canvas, in the order listed here, so that what matters most lies on top. */
export const MARKS = {
  unlabelled: { label: "no label", sign: "●", tone: "plain" },
  failed: { label: "failed", sign: "×", tone: "plain" },
  succeeded: { label: "succeeded", sign: "●", tone: "new" },
  stopped: { label: "stopped", sign: "○", tone: "repeat" },
  failedStopped: { label: "failed, stopped", sign: "×", tone: "repeat" },
  cut: { label: "good run cut", sign: "○", tone: "stop" },
};

type Mark = keyof typeof MARKS;

export function markOf(success: boolean | null, isStopped: boolean): Mark {
  if (success === null) return isStopped ? "stopped" : "unlabelled";
  if (success) return isStopped ? "cut" : "succeeded";
  return isStopped ? "failedStopped" : "failed";
}

export function drawPoints(canvas: HTMLCanvasElement, points: { x: number; y: number; mark: Mark }[]): void {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineWidth = 1.5;
  pen.globalAlpha = 0.8;

  for (const [mark, { sign, tone }] of Object.entries(MARKS)) {
    const spots = spotsOf(points.filter((point) => point.mark === mark));
    if (spots.length === 0) continue;
    // A canvas knows no CSS variables, so it takes on each tone in turn to learn its colour.
    canvas.dataset.tone = tone;
    pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas).color;
    pen.beginPath();
    for (const spot of spots) trace(pen, sign, spot);
    if (sign === "●") pen.fill();
    else pen.stroke();
  }
}

interface Spot {
  x: number;
  y: number;
  runs: number;
}

/** Runs that fall on one pixel are drawn once. */
function spotsOf(points: { x: number; y: number }[]): Spot[] {
  const spots = new Map<number, Spot>();
  for (const { x, y } of points) {
    const pixel = Math.round(x) * 4096 + Math.round(y);
    spots.set(pixel, { x, y, runs: (spots.get(pixel)?.runs ?? 0) + 1 });
  }
  return [...spots.values()];
}

function trace(pen: CanvasRenderingContext2D, sign: string, { x, y, runs }: Spot): void {
  const radius = (sign === "○" ? 4 : 2.8) + 2.2 * Math.log10(runs);
  if (sign === "×") {
    for (const lean of [-radius, radius]) {
      pen.moveTo(x - radius, y - lean);
      pen.lineTo(x + radius, y + lean);
    }
    return;
  }
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}
