import type { messageParts } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const parts: Words<typeof messageParts> = {
  lines: { en: "{lines:lines}", pt: "{lines:lines}", ru: "{lines:lines}" },
  items: { en: "{items}", pt: "{items}", ru: "{items}" },
  more_items: { en: "and {count} more", pt: "e mais {count}", ru: "и ещё {count}" },
  nothing: { en: "nothing", pt: "nada", ru: "ничего" },
  amount: { en: "{amount:money} {coin}", pt: "{amount:money} {coin}", ru: "{amount:money} {coin}" },
  live_account: {
    en: "“{name}” ({exchange}, LIVE, real money)",
    pt: "“{name}” ({exchange}, REAL, dinheiro de verdade)",
    ru: "«{name}» ({exchange}, РЕАЛЬНЫЕ деньги)",
  },
  testnet_account: {
    en: "“{name}” ({exchange}, testnet)",
    pt: "“{name}” ({exchange}, testnet)",
    ru: "«{name}» ({exchange}, тестовая сеть)",
  },
  paper_account: {
    en: "“{name}” ({exchange}, paper)",
    pt: "“{name}” ({exchange}, simulada)",
    ru: "«{name}» ({exchange}, бумажный)",
  },
  missing_account: {
    en: "“{name}”, which does not exist",
    pt: "“{name}”, que não existe",
    ru: "«{name}», которого нет",
  },
  long_position: {
    en: "{size} {symbol} long, about {worth:money} {coin}, PnL {pnl:signedMoney} {coin}",
    pt: "{size} {symbol} long, cerca de {worth:money} {coin}, PnL {pnl:signedMoney} {coin}",
    ru: "{size} {symbol} лонг, около {worth:money} {coin}, PnL {pnl:signedMoney} {coin}",
  },
  short_position: {
    en: "{size} {symbol} short, about {worth:money} {coin}, PnL {pnl:signedMoney} {coin}",
    pt: "{size} {symbol} short, cerca de {worth:money} {coin}, PnL {pnl:signedMoney} {coin}",
    ru: "{size} {symbol} шорт, около {worth:money} {coin}, PnL {pnl:signedMoney} {coin}",
  },
  flat_position: { en: "{symbol} flat", pt: "{symbol} sem posição", ru: "{symbol} без позиции" },
  with_orders: { en: "{held}, orders: {count}", pt: "{held}, ordens: {count}", ru: "{held}, ордеров: {count}" },
  buy_side: { en: "Buy", pt: "Comprar", ru: "Купить" },
  sell_side: { en: "Sell", pt: "Vender", ru: "Продать" },
};
