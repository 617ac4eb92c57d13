import { useCallback, useState, type RefCallback } from "react";

/** Gives a ref, and the width in pixels of the element that it is put on. */
export function useWidth(): [RefCallback<Element>, number] {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: Element) => {
    const measure = () => setWidth(element.clientWidth);
    // The observer's first report would come too late, after a frame that is drawn at a width of 0.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}
