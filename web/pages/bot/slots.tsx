import type { ReactElement } from "react";
import type { BotState } from "../../api/types.ts";
import { exact, NOTHING } from "../../text/format.ts";
import { t } from "../../text/language.ts";
import { word } from "../../text/word.ts";
import { Card, TwoLines } from "../../ui/layout.tsx";
import { Side } from "../../ui/marks.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { orderType } from "../trading/tables.tsx";

type Slot = BotState["slots"][number];

const hasOrder = ({ wanted, held, resting }: Slot): boolean => Boolean(wanted ?? held ?? resting);

function orderColumn(title: string, key: "wanted" | "held" | "resting"): Column<Slot> {
  function cell({ [key]: order }: Slot): ReactElement {
    if (!order) return <span className="muted">{NOTHING}</span>;
    return (
      <TwoLines under={`${orderType(order.type)} · ${exact(order.size)}`}>
        <Side side={order.side} /> {order.price !== null && exact(order.price)}
      </TwoLines>
    );
  }
  return { title, cell, wideOnly: key !== "resting" };
}

export function Slots({ bot }: { bot: BotState }): ReactElement {
  return (
    <Card
      flush
      title={t("Why each slot is as it is")}
      about={bot.levels.map(({ name, price }) => `${name} ${exact(price)}`).join(" · ")}
    >
      <Table
        label={t("Why each slot is as it is")}
        rows={bot.slots.toSorted((a, b) => Number(hasOrder(b)) - Number(hasOrder(a)))}
        empty={t("Nothing is decided until the bot plays.")}
        columns={[
          { title: t("Slot"), cell: ({ slot }) => <code>{slot}</code> },
          orderColumn(t("Wanted"), "wanted"),
          orderColumn(t("Held by burrow"), "held"),
          orderColumn(t("On the exchange"), "resting"),
          { title: t("Why"), kind: "text", cell: ({ why }) => word(why) },
        ]}
      />
    </Card>
  );
}
