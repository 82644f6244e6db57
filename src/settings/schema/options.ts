import { z } from "zod";
import { field } from "../../core/fields.ts";
import { MA_TYPES, SOURCES } from "../../core/indicators.ts";
import { problems } from "../reading/messages.ts";
import { fromZero, group, inert, off, type Side, sideField, whole } from "./common.ts";
import { guardedOptionFields } from "./options-guarded.ts";

const MAX_LENGTH = 100_000;

function exitsOf(side: Side) {
  const isLong = side === "long";
  const type = (needs: string) =>
    sideField(side, z.enum(MA_TYPES).default("SMA"), ["kind of average", "tipo da média", "вид средней"], { needs });
  const source = (needs: string, fallback: "low" | "high") =>
    sideField(side, z.enum(SOURCES).default(fallback), ["the price averaged", "preço da média", "усредняемая цена"], {
      needs,
    });
  const multiplier = (needs: string, fallback: number) =>
    sideField(
      side,
      z.number().positive().default(fallback),
      [
        "the level is the average times this",
        "o nível é a média vezes este valor",
        "уровень — средняя, умноженная на это число",
      ],
      { needs },
    );
  const [trail, target] = [`ma_ts_len_${side}`, `ma_tp_${side}`];
  return {
    takeProfit: sideField(side, fromZero(0), [
      "take profit, in percent from the entry price; 0 is off",
      "take profit, em percentual do preço de entrada; 0 desliga",
      "тейк-профит в процентах от цены входа; 0 — выключено",
    ]),
    stopLoss: sideField(side, fromZero(0), [
      "stop loss, in percent from the entry price; 0 is off",
      "stop loss, em percentual do preço de entrada; 0 desliga",
      "стоп-лосс в процентах от цены входа; 0 — выключено",
    ]),
    trailLength: sideField(side, whole(0, 0, MAX_LENGTH), [
      "bars in the average that a trailing stop follows; 0 is off",
      "barras da média que o stop móvel acompanha; 0 desliga",
      "длина средней, за которой идёт скользящий стоп; 0 — выключено",
    ]),
    trailType: type(trail),
    trailSource: source(trail, isLong ? "low" : "high"),
    trailMultiplier: multiplier(trail, 1),
    target: sideField(side, off, [
      "take profit at a moving average",
      "realizar o lucro em uma média móvel",
      "тейк-профит на скользящей средней",
    ]),
    targetType: type(target),
    targetLength: sideField(
      side,
      whole(10, 1, MAX_LENGTH),
      ["bars in the average", "barras da média", "длина средней"],
      {
        needs: target,
      },
    ),
    targetSource: source(target, isLong ? "high" : "low"),
    targetMultiplier: multiplier(target, isLong ? 1.2 : 0.8),
    market: sideField(side, off, [
      "close at market once a minute closes in profit",
      "fechar a mercado ao atingir o lucro",
      "закрыть по рынку при достижении прибыли",
    ]),
    marketValue: sideField(
      side,
      fromZero(0),
      [
        "that profit, in percent from the entry price",
        "esse lucro, em percentual do preço de entrada",
        "эта прибыль в процентах от цены входа",
      ],
      { needs: `market_tp_${side}` },
    ),
    moveTrigger: sideField(side, fromZero(0), [
      "at this percent of profit the stop moves; 0 is off",
      "com este percentual de lucro o stop é movido; 0 desliga",
      "при таком проценте прибыли стоп переносится; 0 — выключено",
    ]),
    movedStop: sideField(
      side,
      z.number().default(0),
      [
        "where the stop moves to, in percent of profit; 0 is the entry price",
        "para onde o stop vai, em percentual de lucro; 0 é o preço de entrada",
        "куда переносится стоп, в процентах прибыли; 0 — цена входа",
      ],
      { needs: `stop_trigger_trigger_${side}` },
    ),
  };
}

const ENABLED = { needs: "enabled" };
const timeOfDay = z
  .string()
  .trim()
  .regex(/^(([01]?\d|2[0-3]):[0-5]\d(:00)?)?$/, problems.not_a_time_of_day().text);

const timeClose = group({
  enabled: field(off, ["Switches the rule on", "Liga a regra", "Включает правило"]),
  bars_count: field(
    whole(0),
    [
      "Due after this many bars; 0 is off",
      "Vence após tantas barras; 0 desliga",
      "Срок — через столько баров; 0 — выключено",
    ],
    ENABLED,
  ),
  profit_threshold: field(
    z.number().default(1),
    [
      "Once due, it closes only at this percent of profit or more; -100 always closes",
      "Vencido o prazo, só fecha com este percentual de lucro ou mais; -100 fecha sempre",
      "По истечении срока закрывает только при прибыли не ниже этого процента; -100 — всегда",
    ],
    ENABLED,
  ),
  use_day_of_month: field(
    off,
    ["Due on a day of the month", "Vence em um dia do mês", "Срок — в день месяца"],
    ENABLED,
  ),
  day_of_month: field(whole(1, 1, 31), ["That day", "Esse dia", "Этот день"], {
    needs: ["enabled", "use_day_of_month"],
  }),
  use_day_of_week: field(
    off,
    ["Due on a day of the week", "Vence em um dia da semana", "Срок — в день недели"],
    ENABLED,
  ),
  day_of_week: field(
    whole(1, 0, 7),
    ["1 is Monday; 0 and 7 are Sunday", "1 é segunda; 0 e 7 são domingo", "1 — понедельник; 0 и 7 — воскресенье"],
    { needs: ["enabled", "use_day_of_week"] },
  ),
  time_of_day: field(
    timeOfDay.default(""),
    ["Due at this time, as HH:MM in UTC", "Vence neste horário, HH:MM em UTC", "Срок — в это время, ЧЧ:ММ по UTC"],
    ENABLED,
  ),
});

function tradeSize(needs: string): z.ZodDefault<z.ZodNumber> {
  return field(
    fromZero(0),
    [
      "Its least size before fees, in percent of the trade's entry notional",
      "Tamanho mínimo antes das taxas, em percentual do nocional de entrada da operação",
      "Наименьший размер без комиссий, в процентах от объёма входа в сделку",
    ],
    { needs },
  );
}

const long = exitsOf("long");
const short = exitsOf("short");

export const optionsSchema = group({
  take_profit_long: long.takeProfit,
  take_profit_short: short.takeProfit,
  sl_by_order: inert(off, [
    "The stop always rests as an order",
    "O stop sempre fica como ordem",
    "Стоп всегда выставлен ордером",
  ]),
  stop_loss_long: long.stopLoss,
  stop_loss_short: short.stopLoss,
  pause_trading_after_loss: field(off, [
    "After a losing trade, no entries until it is played again",
    "Após uma operação com prejuízo, não entra até ser retomada",
    "После убыточной сделки не входить до нового запуска",
  ]),
  loss_size: tradeSize("pause_trading_after_loss"),
  pause_trading_after_profit: field(off, [
    "After a winning trade, no entries until it is played again",
    "Após uma operação com lucro, não entra até ser retomada",
    "После прибыльной сделки не входить до нового запуска",
  ]),
  profit_size: tradeSize("pause_trading_after_profit"),
  ma_ts_len_long: long.trailLength,
  ma_ts_type_long: long.trailType,
  ma_ts_source_long: long.trailSource,
  ma_ts_multiplier_long: long.trailMultiplier,
  ma_ts_len_short: short.trailLength,
  ma_ts_type_short: short.trailType,
  ma_ts_source_short: short.trailSource,
  ma_ts_multiplier_short: short.trailMultiplier,
  ma_tp_long: long.target,
  ma_tp_long_type: long.targetType,
  ma_tp_long_len: long.targetLength,
  ma_tp_long_source: long.targetSource,
  ma_tp_long_multiplier: long.targetMultiplier,
  ma_tp_short: short.target,
  ma_tp_short_type: short.targetType,
  ma_tp_short_len: short.targetLength,
  ma_tp_short_source: short.targetSource,
  ma_tp_short_multiplier: short.targetMultiplier,
  market_tp_long: long.market,
  market_tp_long_value: long.marketValue,
  market_tp_short: short.market,
  market_tp_short_value: short.marketValue,
  stop_trigger_trigger_long: long.moveTrigger,
  stop_trigger_value_long: long.movedStop,
  stop_trigger_trigger_short: short.moveTrigger,
  stop_trigger_value_short: short.movedStop,
  ...guardedOptionFields,
  time_close: field(timeClose.prefault({}), [
    "Close at market by age or by the calendar",
    "Fechar a mercado por tempo ou pelo calendário",
    "Закрытие по рынку по возрасту позиции или по календарю",
  ]),
});
