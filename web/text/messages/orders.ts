import type { orderMessages } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const orders: Words<typeof orderMessages> = {
  pair_not_allowed: {
    en: "{symbol} is not among the account's allowed pairs ({allowed})",
    pt: "{symbol} não está entre os pares permitidos da conta ({allowed})",
    ru: "{symbol} нет среди разрешённых пар счёта ({allowed})",
  },
  over_order_limit: {
    en: "{amount:money} {coin} is over the account's limit of {limit} for one order",
    pt: "{amount:money} {coin} passa do limite da conta de {limit} por ordem",
    ru: "{amount:money} {coin} больше лимита счёта на один ордер, {limit}",
  },
  over_position_limit: {
    en: "{symbol} would come to {amount:money} {coin} with its resting entries, over the account's limit of {limit} for one pair",
    pt: "{symbol} chegaria a {amount:money} {coin} com as entradas pendentes, acima do limite da conta de {limit} por par",
    ru: "{symbol} вместе с выставленными входами составит {amount:money} {coin}, а лимит счёта на пару — {limit}",
  },
  over_total_limit: {
    en: "all pairs would come to {amount:money} {coin} with their resting entries, over the account's limit of {limit}",
    pt: "todos os pares chegariam a {amount:money} {coin} com as entradas pendentes, acima do limite da conta de {limit}",
    ru: "все пары вместе с выставленными входами составят {amount:money} {coin}, а лимит счёта — {limit}",
  },
  over_leverage_limit: {
    en: "{amount:money} {coin} on a margin balance of {margin:money} is over the account's leverage limit of {limit}",
    pt: "{amount:money} {coin} sobre um saldo de margem de {margin:money} passa do limite de alavancagem da conta, {limit}",
    ru: "{amount:money} {coin} при маржинальном балансе {margin:money} превышает лимит плеча счёта, {limit}",
  },
  order_not_sent: {
    en: "The order cannot be sent: {reason}. Orders that reduce a position still work.",
    pt: "A ordem não pode ser enviada: {reason}. Ordens que reduzem uma posição continuam valendo.",
    ru: "Ордер нельзя отправить: {reason}. Сокращать позицию по-прежнему можно.",
  },
  order_not_in_sync: {
    en: "The order was not sent, since {symbol} is not in sync with the exchange. Try again in a minute.",
    pt: "A ordem não foi enviada, pois {symbol} não está sincronizado com a corretora. Tente de novo em um minuto.",
    ru: "Ордер не отправлен: {symbol} не синхронизирована с биржей. Повторите через минуту.",
  },
  order_too_small: {
    en: "{symbol} takes at least {size} and {amount} {coin} an order. Give a larger size.",
    pt: "{symbol} exige pelo menos {size} e {amount} {coin} por ordem. Aumente o tamanho.",
    ru: "Ордер по {symbol} должен быть не меньше {size} и {amount} {coin}. Увеличьте объём.",
  },
  order_below_step: {
    en: "A size of {size} is below one step of {symbol}, which is {step}.",
    pt: "O tamanho {size} é menor que um passo de {symbol}, que é {step}.",
    ru: "Объём {size} меньше шага {symbol}, равного {step}.",
  },
  nothing_to_reduce: {
    en: "This side has no position on {symbol} to reduce.",
    pt: "Este lado não tem posição em {symbol} para reduzir.",
    ru: "Ордеру в эту сторону нечего сокращать на {symbol}.",
  },
  exchange_refused_order: {
    en: "The exchange refused the order on {symbol}: {reason}",
    pt: "A corretora recusou a ordem em {symbol}: {reason}",
    ru: "Биржа отклонила ордер по {symbol}: {reason}",
  },
  exchange_refused_close: {
    en: "The exchange refused to close {symbol}: {reason}",
    pt: "A corretora recusou fechar {symbol}: {reason}",
    ru: "Биржа отказалась закрыть {symbol}: {reason}",
  },
  no_position_on: {
    en: "The account “{account}” has no position on {symbol}.",
    pt: "A conta “{account}” não tem posição em {symbol}.",
    ru: "На счёте «{account}» нет позиции по {symbol}.",
  },
  no_bot_on: {
    en: "The account “{account}” has no bot on {symbol}.",
    pt: "A conta “{account}” não tem bot em {symbol}.",
    ru: "На счёте «{account}» нет бота на {symbol}.",
  },
  bot_not_found: {
    en: "There is no bot {name}. Its strategy may have been renamed or deleted, or may be waiting for its pair.",
    pt: "Não existe o bot {name}. A estratégia pode ter sido renomeada ou excluída, ou estar à espera do par.",
    ru: "Бота {name} нет. Возможно, стратегия переименована, удалена или ждёт свою пару.",
  },
  account_not_found: {
    en: "There is no account named “{name}”.",
    pt: "Não há conta chamada “{name}”.",
    ru: "Счёта «{name}» нет.",
  },
  paused_unmanaged: {
    en: "Nothing manages what “{strategy}” holds on {symbol} ({account}). Play it, or cancel and close.",
    pt: "Nada gere o que “{strategy}” tem em {symbol} ({account}). Ative-a, ou cancele e feche.",
    ru: "Открытое у «{strategy}» по {symbol} ({account}) осталось без управления. Запустите её или отмените ордера и закройте позицию.",
  },
  never_played: {
    en: "“{name}” has never run, so there is nothing to compare.",
    pt: "“{name}” nunca operou, então não há o que comparar.",
    ru: "«{name}» ещё не работала, сравнивать нечего.",
  },
  nothing_to_compare: {
    en: "The period holds no closed minute of the bot, which first ran at {first}. Choose another, or wait.",
    pt: "O período não tem nenhum minuto fechado do bot, que começou em {first}. Escolha outro ou aguarde.",
    ru: "В периоде нет ни одной закрытой минуты бота, впервые запущенного {first}. Выберите другой период или подождите.",
  },
  comparison_too_long: {
    en: "A comparison covers at most {days} days.",
    pt: "Uma comparação cobre no máximo {days} dias.",
    ru: "Сравнение охватывает не больше {days} дней.",
  },
};
