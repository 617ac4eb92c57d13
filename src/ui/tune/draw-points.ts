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
    // A canvas knows no CSS variables, so it takes on each tone in turn to learn its colour.
    canvas.dataset.tone = tone;
    pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas).color;
    // Runs that fall on one pixel are drawn once.
    const spots = new Map(
      points
        .filter((point) => point.mark === mark)
        .map(({ x, y }) => [Math.round(x) * 4096 + Math.round(y), { x, y }]),
    );
    pen.beginPath();
    for (const { x, y } of spots.values()) trace(pen, sign, x, y);
    if (sign === "●") pen.fill();
    else pen.stroke();
  }
}

function trace(pen: CanvasRenderingContext2D, sign: string, x: number, y: number): void {
  if (sign === "×") {
    for (const lean of [-3, 3]) {
      pen.moveTo(x - 3, y - lean);
      pen.lineTo(x + 3, y + lean);
    }
    return;
  }
  const radius = sign === "●" ? 2.6 : 4;
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}
