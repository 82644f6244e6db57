import { type ReactElement, useMemo, useState } from "react";
import { useQuery } from "../../api/queries.ts";
import type { Balance } from "../../api/types.ts";
import { LineChart } from "../../charts/line-chart.tsx";
import { useParameter } from "../../router.tsx";
import { money, NOTHING, signedPercent } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { Segments } from "../../ui/inputs.tsx";
import { Card } from "../../ui/layout.tsx";
import { GeneratedMark, MODE_ORDER, ModeBadge, Signed } from "../../ui/marks.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";

const DAY_SECONDS = 86_400;
const RANGE_DAYS = { day: 1, week: 7, month: 30, all: Number.POSITIVE_INFINITY };

/** There is no grand total, since paper money and real money do not add up. */
export function Accounts({ balances }: { balances: Balance[] }): ReactElement {
  const [chosen, choose] = useParameter("account");
  const sorted = balances.toSorted((a, b) => MODE_ORDER.indexOf(a.mode) - MODE_ORDER.indexOf(b.mode));
  const shown = sorted.find(({ account }) => account === chosen) ?? sorted[0];
  return (
    <div className="wealth">
      <div className="tiles" data-count={sorted.length}>
        {sorted.map((balance) => (
          <AccountTile
            key={balance.account}
            balance={balance}
            isShown={balance === shown}
            onClick={() => choose(balance.account)}
          />
        ))}
      </div>
      {shown && <Equity account={shown.account} coin={shown.settlement_coin} />}
    </div>
  );
}

function AccountTile({
  balance,
  isShown,
  onClick,
}: {
  balance: Balance;
  isShown: boolean;
  onClick(): void;
}): ReactElement {
  const { account, exchange, mode, wallet, margin, positions, open_notional } = balance;
  return (
    <button type="button" className={`card tile ${mode}`} aria-pressed={isShown} onClick={onClick}>
      <span className="spread">
        <span className="clip">
          <b>{account}</b> <span className="muted">{exchange}</span>
        </span>
        <ModeBadge mode={mode} />
      </span>
      <span className="tile-amount">
        {money(margin)} <small>{balance.settlement_coin}</small>
      </span>
      <span className="tile-rows">
        <span className="spread">
          <span className="muted">{t("Open PnL")}</span>
          <Signed value={margin === null || wallet === null ? null : margin - wallet} />
        </span>
        <span className="spread">
          <span className="muted">{t("Wallet")}</span>
          {money(wallet)}
        </span>
        <span className="spread">
          <span className="muted">{t("In positions: {count}", { count: wallet === null ? NOTHING : positions })}</span>
          {money(wallet === null ? null : open_notional)}
        </span>
      </span>
      <GeneratedMark when={balance.generated_prices} />
    </button>
  );
}

function Equity({ account, coin }: { account: string; coin: string }): ReactElement {
  const [range, setRange] = useState<keyof typeof RANGE_DAYS>("all");
  // The server thins evenly over all time, so a short range needs more points to keep its shape.
  const history = useQuery("get_balance_history", { account, max: range === "all" ? 600 : 10_000 });
  const points = useMemo(() => {
    const all = history.data?.points ?? [];
    const since = (all.at(-1)?.time ?? 0) - RANGE_DAYS[range] * DAY_SECONDS;
    return all.filter(({ time }) => time >= since);
  }, [history.data, range]);
  const lines = useMemo(
    () => [{ label: t("Equity"), times: points.map(({ time }) => time), values: points.map(({ margin }) => margin) }],
    [points],
  );
  const [first = 0, last = 0] = [points[0]?.margin, points.at(-1)?.margin];
  const ranges = [
    ["day", t("Day")],
    ["week", t("Week")],
    ["month", t("Month")],
    ["all", t("All")],
  ] as const;
  return (
    <Card
      title={`${t("Equity")} · ${account}`}
      about={
        first > 0 &&
        points.length > 1 && (
          <>
            <Signed value={last - first} /> {coin} · <Signed value={(last / first - 1) * 100} format={signedPercent} />
          </>
        )
      }
      actions={<Segments label={t("Period")} value={range} choices={ranges} onChange={setRange} />}
    >
      <div className="equity">
        <Loaded query={history}>
          {() =>
            points.length > 1 ? (
              <LineChart label={t("Equity")} lines={lines} format={money} height={170} />
            ) : (
              <Empty text={t("The curve gets a point each minute. Look again shortly.")} />
            )
          }
        </Loaded>
      </div>
    </Card>
  );
}
