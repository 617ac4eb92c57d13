/** 95% intervals for shares. Unlike the textbook's normal ones, they hold for few runs and for shares near 0 or 1. */
export interface Share {
  count: number;
  of: number;
}

export type Interval = [low: number, high: number];

const Z = 1.959964;

export function wilsonInterval({ count, of }: Share): Interval {
  const centre = count + (Z * Z) / 2;
  const reach = Z * Math.sqrt((count * (of - count)) / of + (Z * Z) / 4);
  const scale = of + Z * Z;
  return [count === 0 ? 0 : (centre - reach) / scale, count === of ? 1 : (centre + reach) / scale];
}

/** Newcombe's interval for the first share less the second. */
function differenceInterval(one: Share, other: Share): Interval {
  const [a, b] = [one.count / one.of, other.count / other.of];
  const [[aLow, aHigh], [bLow, bHigh]] = [wilsonInterval(one), wilsonInterval(other)];
  return [a - b - Math.hypot(a - aLow, bHigh - b), a - b + Math.hypot(aHigh - a, b - bLow)];
}

/** Whether a share is clearly below or above the baseline's. */
export function compareShares(share: Share, baseline: Share): "less" | "more" | "unclear" {
  if (share.of === 0 || baseline.of === 0) return "unclear";
  const [low, high] = differenceInterval(share, baseline);
  return high < 0 ? "less" : low > 0 ? "more" : "unclear";
}
