import { useSyncExternalStore } from "react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

/** Presenter mode survives a reload, and applies only to its own tab: the one on the projector. */
export const usePresenting = create(
  persist(() => ({ isPresenting: false }), {
    name: "loopscope-presenting",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** The least room that a slide needs. */
const SLIDE = { width: 880, height: 576 };

/** How far a slide can be enlarged in this window. */
export function useSlideZoom(): number {
  return useSyncExternalStore(onResize, () =>
    Math.max(1, Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height)),
  );
}

function onResize(listener: () => void): () => void {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}
