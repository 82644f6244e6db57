import { z } from "zod";
import { field } from "../fields.ts";
import { averageFields } from "./average-fields.ts";

/** Well above any real ladder, and below what an exchange allows on one pair. */
const MAX_ENTRIES = 50;

function orderAverage(len: number, multiplier: number, isEntry: boolean) {
  const entryOnly = isEntry ? {} : ({ role: "inert" } as const);
  return z.looseObject({
    id: field(z.unknown().default(isEntry ? 1 : 0), ["A label", "Um rótulo", "Метка"], { role: "inert", label: true }),
    side: field(z.unknown().default(""), ["A label", "Um rótulo", "Метка"], { role: "inert", label: true }),
    ...averageFields("ohlc4", len),
    multiplier: field(z.number().positive().default(multiplier), [
      "The order's level is the average times this: 0.99 is 1% below it",
      "O nível da ordem é a média vezes este valor: 0.99 fica 1% abaixo",
      "Уровень ордера — средняя, умноженная на это число: 0.99 на 1% ниже",
    ]),
    lot_x: field(
      z.number().min(0).default(1),
      ["Multiplies an entry's size", "Multiplica o tamanho de uma entrada", "Множитель размера входа"],
      entryOnly,
    ),
    order_type: field(
      z.string().default("limit"),
      ["Only limit is supported", "Apenas limit é suportado", "Поддерживается только limit"],
      { role: "guarded" },
    ),
    post_only: field(
      z.boolean().default(isEntry),
      [
        "An entry that would cross the market waits; false sends it as a taker",
        "Uma entrada que cruzaria o mercado espera; false a envia como taker",
        "Вход, пересекающий рынок, ждёт; false отправляет его тейкером",
      ],
      entryOnly,
    ),
    hidden: field(z.unknown().default(false), ["Has no effect", "Não tem efeito", "Ни на что не влияет"], {
      role: "inert",
    }),
    value: field(z.unknown().default(null), ["Has no effect", "Não tem efeito", "Ни на что не влияет"], {
      role: "inert",
      label: true,
    }),
  });
}

const LONG = { needs: "basic.use_long" };
const SHORT = { needs: "basic.use_short" };
const longEntry = orderAverage(5, 0.99, true);
const shortEntry = orderAverage(5, 1.01, true);

export type OrderAverage = z.output<typeof longEntry>;

export const singleEntryFields = {
  ma_long: field(longEntry.prefault({}), ["The long entry", "A entrada comprada", "Вход в лонг"], LONG),
  ma_short: field(shortEntry.prefault({}), ["The short entry", "A entrada vendida", "Вход в шорт"], SHORT),
};

export const ladderFields = {
  ma_long: field(
    z.array(longEntry).max(MAX_ENTRIES).prefault([{}]),
    ["The long entries", "As entradas compradas", "Входы в лонг"],
    LONG,
  ),
  ma_short: field(
    z.array(shortEntry).max(MAX_ENTRIES).prefault([{}]),
    ["The short entries", "As entradas vendidas", "Входы в шорт"],
    SHORT,
  ),
};

export const sharedFields = {
  ma_close_long: field(
    orderAverage(3, 1.003, false).prefault({}),
    ["The exit of a long", "A saída da compra", "Выход из лонга"],
    LONG,
  ),
  ma_close_short: field(
    orderAverage(3, 0.997, false).prefault({}),
    ["The exit of a short", "A saída da venda", "Выход из шорта"],
    SHORT,
  ),
  distance_filter: field(z.number().default(0.3), [
    "Least percent from an entry's level to the exit's; a closer entry is left as it is",
    "Percentual mínimo entre o nível de entrada e o de saída; uma entrada mais próxima fica como está",
    "Наименьший процент от уровня входа до уровня выхода; более близкий вход остаётся как есть",
  ]),
  allow_close_by_market_order: field(z.boolean().default(false), [
    "Close at market when the price is already past the exit level",
    "Fechar a mercado quando o preço já passou do nível de saída",
    "Закрывать по рынку, если цена уже за уровнем выхода",
  ]),
  unconditional_placement: field(z.boolean().default(false), [
    "Send an entry even across the market, as a taker",
    "Enviar a entrada mesmo cruzando o mercado, como taker",
    "Отправлять вход даже через рынок, тейкером",
  ]),
  only_profit: field(z.boolean().default(false), [
    "Never place the exit worse than break-even after fees",
    "Nunca colocar a saída pior que o ponto de equilíbrio após as taxas",
    "Не ставить выход хуже безубытка с учётом комиссий",
  ]),
  filter_close_position: field(z.boolean().default(false), [
    "The distance filter also holds back moves of the exit",
    "O filtro de distância também retém os movimentos da saída",
    "Фильтр расстояния сдерживает и перестановку выхода",
  ]),
  replace_open_order: field(z.boolean().default(false), ["Not supported", "Não suportado", "Не поддерживается"], {
    role: "guarded",
  }),
};
