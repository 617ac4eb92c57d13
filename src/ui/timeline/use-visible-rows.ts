import { useEffect, useRef, useState } from "react";

const SPARE_ROWS = 12;

/**
 * Which rows of a list are in view, keeping the one at `position` among them. All rows are of one height, so this
 * is a division, and a general virtual list would cost the first load 7 kB.
 */
export function useVisibleRows(rowHeight: number, position: number) {
  const ref = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ from: 0, to: 0 });

  useEffect(() => {
    const list = ref.current;
    if (!list) return undefined;
    const measure = () =>
      setView({
        from: Math.max(0, Math.floor(list.scrollTop / rowHeight) - SPARE_ROWS),
        to: Math.ceil((list.scrollTop + list.clientHeight) / rowHeight) + SPARE_ROWS,
      });
    // One more row is kept in view below it, where a stop has its forced answer.
    function reveal(box: HTMLElement) {
      const top = position * rowHeight;
      if (position >= 0)
        box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + 2 * rowHeight - box.clientHeight));
      measure();
    }
    const observer = new ResizeObserver(() => reveal(list));
    observer.observe(list);
    list.addEventListener("scroll", measure);
    return () => {
      observer.disconnect();
      list.removeEventListener("scroll", measure);
    };
  }, [rowHeight, position]);

  return { ref, ...view };
}
