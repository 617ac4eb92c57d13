import type { ComponentProps } from "react";

export function Shape({
  x,
  y,
  radius,
  ...props
}: ComponentProps<"path"> & { x: number; y: number; radius: number }) {
  return (
    <path transform={`translate(${x} ${y}) scale(${radius})`} vectorEffect="non-scaling-stroke" {...props} />
  );
}

/** A shape among text, in the text's colour. */
export function Glyph({ d }: { d: string }) {
  return (
    <svg width={10} height={10} aria-hidden>
      <Shape d={d} x={5} y={5} radius={4.5} fill="currentColor" />
    </svg>
  );
}
