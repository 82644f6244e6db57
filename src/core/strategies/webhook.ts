import { z } from "zod";
import { field } from "../fields.ts";
import { type Alert, LONG_AND_SHORT, strategy } from "../strategy.ts";

function latestAt(alerts: readonly Alert[], minute: number): Alert | undefined {
  let low = 0;
  let high = alerts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (alerts[middle]!.minute <= minute) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? alerts[low - 1] : undefined;
}

export const webhook = strategy({
  code: "webhook",
  kind: "trend",
  notes:
    "Opens, closes and reverses at market on alerts sent to the strategy's secret URL. Recorded alerts replay in the tester.",
  guardsOtherKeys: true,
  readsAlerts: true,
  schema: z.looseObject({
    valid_minutes: field(z.int().min(1).max(1440).default(5), [
      "Minutes for which an alert may still open a position. A close never expires",
      "Minutos durante os quais um alerta ainda pode abrir uma posição. Um fechamento nunca expira",
      "Сколько минут алерт ещё может открыть позицию. Закрытие не устаревает",
    ]),
  }),
  prepare: (section, { alerts }) => ({ entries: LONG_AND_SHORT, alerts, validMinutes: section.valid_minutes }),
  decide(plan, { minute }, position, wanted) {
    const alert = latestAt(plan.alerts, minute);
    if (!alert) return;
    const side = alert.action === "close" ? 0 : alert.action === "long" ? 1 : -1;
    if (side === position.side) return;
    if (side !== 0 && minute - alert.minute < plan.validMinutes) wanted.entries[side === 1 ? 0 : 1]!.marketOn(alert.id);
    // A position opened by hand after the alert is not the alert's to close.
    else if (position.side !== 0 && alert.minute >= position.openedAt) wanted.closeNow = true;
  },
});
