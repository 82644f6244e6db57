import { type ReactElement, useLayoutEffect, useRef } from "react";
import { t } from "../text/language.ts";
import { Empty } from "./states.tsx";

const NEAR_END_PX = 40;
/** The server ends a part of a file with a note for programs. */
const PAGE_NOTE = /\.\.\. \[lines \d+-\d+ of \d+\]$/;

function toneOf(line: string): string | undefined {
  const start = line.slice(0, 60);
  if (/\b(error|err)\b/i.test(start)) return "loss";
  return /\b(warning|warn|wrn)\b/i.test(start) ? "caution" : undefined;
}

/** Follows the newest line, unless the reader has scrolled away from it. */
export function LogView({ label, text }: { label: string; text: string }): ReactElement {
  const box = useRef<HTMLElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (text && isFollowing.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);

  if (text.trim() === "") return <Empty text={t("No lines yet, or none that match.")} />;
  return (
    <figure
      ref={box}
      className="log"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {text
        .replace(PAGE_NOTE, "")
        .trimEnd()
        .split("\n")
        .map((line, index) => (
          <div key={index} className={toneOf(line)}>
            {line}
          </div>
        ))}
    </figure>
  );
}
