/** Props that give every Recharts chart the app's look. */
export const AXIS = {
  stroke: "var(--color-line-strong)",
  tick: { fill: "var(--color-muted)", fontSize: 11 },
  tickLine: false,
};

export const LINE = { dot: false, isAnimationActive: false, strokeWidth: 2 };

export const TOOLTIP = {
  contentStyle: {
    background: "var(--color-surface)",
    border: "1px solid var(--color-line)",
    borderRadius: 8,
  },
};

export const LEGEND = { iconType: "plainline", wrapperStyle: { fontSize: 11 } } as const;
