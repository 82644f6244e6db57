import type { ReactElement, ReactNode } from "react";
import type { Output } from "../../api/types.ts";
import { word } from "../../text/word.ts";
import { Notice } from "../../ui/states.tsx";

type Judged = NonNullable<Output<"tester_search">["verdict"]>;

export function Verdict({ verdict, children }: { verdict: Judged; children?: ReactNode }): ReactElement {
  return (
    <Notice tone={verdict.passed ? "good" : "warning"} title={word(verdict.headline)}>
      <p>{verdict.reasons.map(word).join(" ")}</p>
      {children}
    </Notice>
  );
}
