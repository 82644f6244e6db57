import { type ReactElement, useState } from "react";
import { action } from "../../actions/action.ts";
import { ActionButton } from "../../actions/buttons.tsx";
import type { Bot, Output } from "../../api/types.ts";
import { href, Link } from "../../router.tsx";
import { whole } from "../../text/format.ts";
import { type Phrase, t } from "../../text/language.ts";
import { Card, Figures, Folded } from "../../ui/layout.tsx";
import { Signed } from "../../ui/marks.tsx";
import { Empty, Lines } from "../../ui/states.tsx";

type Compared = Output<"compare_live_to_tester">;

const CAUSES: Record<Compared["causes"][number]["cause"], Phrase> = {
  missed_fill: "Missed fills",
  slippage: "Slippage",
  fees: "Fees",
  funding: "Funding",
  downtime: "Downtime",
  pause: "Pauses",
  manual_action: "Manual actions",
  unexplained: "Unexplained",
};

function Causes({ compared, coin }: { compared: Compared; coin: string }): ReactElement {
  const { pnl_live, pnl_tester, matched, only_live, only_tester, causes, report_path } = compared;
  const telling = causes.filter(({ pnl, examples }) => Math.abs(pnl) >= 0.005 || examples.length > 0);
  return (
    <>
      <Figures
        items={[
          [t("This bot"), <Signed key="live" value={pnl_live} />],
          [t("Tester"), <Signed key="tester" value={pnl_tester} />],
          [
            t("Fills that match"),
            t("{range} of {total}", { range: whole(matched), total: whole(matched + only_live + only_tester) }),
          ],
        ]}
      />
      <ul className="causes">
        {telling.map(({ cause, pnl, examples }) => (
          <li key={cause}>
            <div className="spread">
              {t(CAUSES[cause])} <Signed value={pnl} />
            </div>
            {examples.length > 0 && (
              <Folded title={t("Details")}>
                <Lines lines={examples} />
              </Folded>
            )}
          </li>
        ))}
        <li>
          <b className="spread">
            {t("Difference, {coin}", { coin })} <Signed value={pnl_live - pnl_tester} />
          </b>
        </li>
      </ul>
      <Link to={href("/tester/results/report", { path: report_path })}>{t("Report")}</Link>
    </>
  );
}

export function Comparison({ bot: { account, strategy, symbol, settlement_coin } }: { bot: Bot }): ReactElement {
  const [compared, setCompared] = useState<Compared>();
  const compare = action({
    operation: "compare_live_to_tester",
    label: t("Compare"),
    subject: strategy,
    explain: t("Replays the bot's period in the tester, with the settings that it had. No money moves."),
    questions: {
      start: { label: t("First day"), hint: t("Empty means the last 30 days."), kind: "date", optional: true },
      end: { label: t("End, not included"), hint: t("Empty means now."), kind: "date", optional: true },
    },
    input: ({ start, end }) => ({ account, strategy, symbol, start: start || undefined, end: end || undefined }),
    after: setCompared,
  });
  return (
    <Card
      title={t("Against its test")}
      about={compared && `${compared.start} – ${compared.end}`}
      actions={<ActionButton action={compare} />}
    >
      {compared ? (
        <Causes coin={settlement_coin} compared={compared} />
      ) : (
        <Empty text={t("Compare, to see whether it trades as the tester would, and what makes the difference.")} />
      )}
    </Card>
  );
}
