import type { ComponentProps } from "react";

/** Outlines of radius 1. The diamond is kept for reflections. */
const TOOL_SHAPES = [
  "M1 0A1 1 0 0 0 -1 0A1 1 0 0 0 1 0Z",
  "M-.88-.88H.88V.88H-.88Z",
  "M0-1.1L1.1 .85H-1.1Z",
  "M-1.05 0L-.52-.92H.52L1.05 0L.52 .92H-.52Z",
  "M0 1.1L1.1-.85H-1.1Z",
];
export const DIAMOND = "M0-1L1 0L0 1L-1 0Z";

export function toolShape(place: number): string {
  return TOOL_SHAPES[place % TOOL_SHAPES.length] ?? DIAMOND;
}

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
