import { type ReactElement, useState } from "react";
import { ActionButton } from "../../actions/buttons.tsx";
import { cancelOrder } from "../../actions/trading.ts";
import { useQuery } from "../../api/queries.ts";
import type { Fill, Order } from "../../api/types.ts";
import { Link } from "../../router.tsx";
import { dateTime, exact, money } from "../../text/format.ts";
import { type Phrase, t } from "../../text/language.ts";
import { Card, TwoLines } from "../../ui/layout.tsx";
import { Badge, Side, Signed } from "../../ui/marks.tsx";
import { Loaded } from "../../ui/states.tsx";
import { type Column, Pager, Table } from "../../ui/table.tsx";
import { botHref } from "../bot-address.ts";

interface Place {
  account: string;
  strategy: string | null;
  symbol: string;
}

const FILLS_PER_PAGE = 10;

export function placeColumn<Row extends Place>(): Column<Row> {
  return {
    title: t("Bot"),
    kind: "text",
    sortBy: ({ strategy }) => strategy ?? "",
    cell: ({ account, strategy, symbol }) => (
      <TwoLines under={symbol}>
        {strategy === null ? (
          <Badge tone="warning">{t("No bot")}</Badge>
        ) : (
          <Link className="name" to={botHref({ account, strategy, symbol })}>
            {strategy}
          </Link>
        )}
      </TwoLines>
    ),
  };
}

const ORDER_TYPES: Record<Order["Type"], Phrase> = { Limit: "limit", Stop: "stop", Market: "market" };

export const orderType = (type: Order["Type"]): string => t(ORDER_TYPES[type]);

export function Orders({ rows, ofOneBot }: { rows: (Place & { order: Order })[]; ofOneBot?: boolean }): ReactElement {
  const priceOf = (order: Order): number | null => order.Price ?? order.TriggerPrice;
  const columns: Column<(typeof rows)[number]>[] = [
    {
      title: t("Order"),
      cell: ({ order }) => (
        <TwoLines under={order.slot ?? t("Not placed by a bot")}>
          <Side side={order.Side} /> {orderType(order.Type)}{" "}
          {order.Status === "Unconfirmed" && <Badge tone="warning">{t("Unconfirmed")}</Badge>}
        </TwoLines>
      ),
    },
    { title: t("Price"), kind: "number", cell: ({ order }) => exact(priceOf(order)) },
    {
      title: t("Size"),
      kind: "number",
      wideOnly: !ofOneBot,
      cell: ({ order }) => (order.filledSize > 0 ? `${exact(order.filledSize)} / ` : "") + exact(order.Size),
    },
    {
      title: t("Worth"),
      kind: "number",
      wideOnly: true,
      cell: ({ order }) => money(order.remainingSize * (priceOf(order) ?? 0)),
    },
    {
      title: t("Actions"),
      kind: "tools",
      cell: ({ account, strategy, order }) =>
        strategy !== null && <ActionButton iconOnly action={cancelOrder(account, strategy, order)} />,
    },
  ];
  return (
    <Card flush title={t("Orders")}>
      <Table
        label={t("Orders")}
        rows={rows}
        keyOf={({ order }) => `${order.Market} ${order.Id}`}
        columns={ofOneBot ? columns : [placeColumn(), ...columns]}
        empty={ofOneBot ? t("No open orders.") : t("No open orders. A bot's page says why.")}
      />
    </Card>
  );
}

const CAUSES: Record<Exclude<Fill["cause"], "bot">, Phrase> = {
  manual: "Manual",
  foreign: "Outside burrow",
  liquidation: "Liquidation",
  adl: "Auto-deleveraged",
};

export function Fills({ account, bot }: { account: string; bot?: { strategy: string; symbol: string } }): ReactElement {
  const { strategy, symbol } = bot ?? {};
  const [offset, setOffset] = useState(0);
  const query = useQuery("list_fills", { account, strategy, symbol, offset, limit: FILLS_PER_PAGE }, { keep: true });
  const columns: Column<Fill>[] = [
    {
      title: t("Fill"),
      cell: (fill) => (
        <TwoLines under={dateTime(fill.time_utc)}>
          <Side side={fill.side} /> {exact(fill.size)}
        </TwoLines>
      ),
    },
    {
      title: t("Cause"),
      wideOnly: true,
      cell: ({ cause, slot }) =>
        cause === "bot" ? slot : <Badge tone={cause === "manual" ? "info" : "danger"}>{t(CAUSES[cause])}</Badge>,
    },
    { title: t("Price"), kind: "number", cell: (fill) => exact(fill.price) },
    { title: t("Fee"), kind: "number", wideOnly: true, cell: (fill) => money(fill.fee) },
    { title: "PnL", kind: "number", cell: (fill) => <Signed value={fill.realized_pnl || null} /> },
  ];
  return (
    <Card flush title={t("Fills")}>
      <Loaded query={query}>
        {({ fills, total }) => (
          <>
            <Table
              label={t("Fills")}
              rows={fills}
              columns={strategy ? columns : [placeColumn(), ...columns]}
              empty={t("No fills yet. They appear when the price reaches an order.")}
            />
            <Pager offset={offset} size={FILLS_PER_PAGE} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
