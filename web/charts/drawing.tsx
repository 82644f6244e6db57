import { type ReactElement, useEffect, useRef } from "react";
import { moveInHeatMap } from "../../src/reports/browser/heat-keys.ts";
import type { Html } from "../../src/reports/drawing/html.ts";
import { navigate } from "../router.tsx";

function followLink(event: MouseEvent): void {
  const to = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!to || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(to);
}

/** Shows what the saved reports' drawing code has made, such as a heat map or bars. */
export function Drawing({ markup: { text } }: { markup: Html }): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.addEventListener("click", followLink);
    box.current?.addEventListener("keydown", moveInHeatMap);
  }, []);
  useEffect(() => {
    // `Html` has escaped every value in it.
    if (box.current) box.current.innerHTML = text;
  }, [text]);
  return <div ref={box} className="drawing" />;
}
