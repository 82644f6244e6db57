import { z } from "zod";
import { field } from "../fields.ts";
import type { TradingSettings } from "../settings.ts";
import { type Alert, LONG_AND_SHORT, strategy } from "../strategy.ts";
import { MINUTE_MS } from "../time.ts";

const listedAlert = z.looseObject({
  time_utc: field(z.iso.datetime({ error: "write it like 2026-07-20T14:30:00Z" }).default("1970-01-01T00:00:00Z"), [
    "When it arrived",
    "Quando chegou",
    "Когда он пришёл",
  ]),
  action: field(z.enum(["long", "short", "close"]).default("close"), [
    "Where the bot should be",
    "Onde o robô deve ficar",
    "В какой позиции должен оказаться бот",
  ]),
  symbol: field(z.string().default(""), [
    "Its pair; empty is every pair",
    "O par; vazio vale para todos",
    "Пара; пусто — любая пара",
  ]),
});

/** An alert as a simulation meets it: at the first minute boundary that is not before it. */
export function alertAt(timeMs: number, action: Alert["action"]): Alert {
  return { id: timeMs / MINUTE_MS, minute: Math.ceil(timeMs / MINUTE_MS), action };
}

/** The section of settings that run this strategy; undefined for any other. */
export function webhookSection(settings: TradingSettings): z.output<typeof webhook.schema> | undefined {
  if (settings.basic.strategy !== webhook.code) return undefined;
  return (settings.webhook as z.output<typeof webhook.schema> | null) ?? webhook.schema.parse({});
}

/** The alerts that a tester setting lists for one of its pairs. */
export function listedAlerts(settings: TradingSettings, symbol: string): Alert[] | undefined {
  return webhookSection(settings)
    ?.alerts.filter((alert) => alert.symbol === "" || alert.symbol.toUpperCase() === symbol)
    .map((alert) => alertAt(Date.parse(alert.time_utc), alert.action))
    .sort((a, b) => a.id - b.id);
}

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
    replay_from: field(z.string().default(""), [
      "Tester only: the live strategy whose recorded alerts are replayed; empty is the one with this name",
      "Só no testador: a estratégia real cujos alertas gravados são repetidos; vazio é a de mesmo nome",
      "Только в тестере: рабочая стратегия, чьи записанные алерты воспроизводятся; пусто — одноимённая",
    ]),
    alerts: field(z.array(listedAlert).prefault([]), [
      "Tester only: alerts to replay in place of the recorded ones",
      "Só no testador: alertas a repetir no lugar dos gravados",
      "Только в тестере: алерты для воспроизведения вместо записанных",
    ]),
  }),
  prepare: (section, { alerts }) => ({ entries: LONG_AND_SHORT, alerts, validMinutes: section.valid_minutes }),
  decide(prepared, { minute }, position, levels) {
    const alert = latestAt(prepared.alerts, minute);
    if (!alert) return;
    const side = alert.action === "close" ? 0 : alert.action === "long" ? 1 : -1;
    if (side === position.side) return;
    if (side !== 0 && minute - alert.minute < prepared.validMinutes)
      levels.entries[side === 1 ? 0 : 1]!.marketOn(alert.id);
    // A position opened by hand well after the alert is not the alert's to close.
    else if (position.side !== 0 && alert.minute + prepared.validMinutes > position.openedAt) levels.closeNow = true;
  },
});
