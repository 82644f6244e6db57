import type { ReactElement } from "react";
import type { BotState } from "../../api/types.ts";
import { exact, NOTHING } from "../../text/format.ts";
import { type Phrase, t } from "../../text/language.ts";
import { word } from "../../text/word.ts";
import { Card, TwoLines } from "../../ui/layout.tsx";
import { Side } from "../../ui/marks.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { orderType } from "../trading/tables.tsx";

type Slot = BotState["slots"][number];

const hasOrder = ({ wanted, held, resting }: Slot): boolean => Boolean(wanted ?? held ?? resting);

const REASONS: Record<string, Phrase> = {
  placed: "It is wanted now.",
  held: "Its level is across the market, so it is placed once the price is back.",
  crossed: "The price is already past its level, so it is sent to fill at once.",
  left: "Left as it is: its level is closer to the exit than distance_filter allows.",
  waiting: "It waits for its entry, or for its level.",
  filled: "It has filled during this position.",
  "too small": "Its size is below the pair's minimum.",
  "side off": "This side is switched off.",
  "no adding": "The bot may add no risk now.",
  "signal taken": "The latest signal has already been traded.",
  "not wanted": "The strategy does not ask for it now.",
  undecided: "Nothing is decided until the bot plays.",
};

function whyOf({ why, why_code }: Slot): ReactElement {
  const phrase = REASONS[why_code ?? ""];
  return <span title={word(why)}>{phrase ? t(phrase) : word(why)}</span>;
}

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
          { title: t("Why"), kind: "text", cell: whyOf },
        ]}
      />
    </Card>
  );
}
