import { z } from "zod";
import { field } from "../../core/fields.ts";
import { fromZero, group, off, whole } from "./common.ts";

/** A fee of 0.1 is nearly always a percentage typed where a fraction belongs. */
function fraction(fallback: number, least: number): z.ZodDefault<z.ZodNumber> {
  const message = `must be a fraction from ${least} to below 0.1; 0.001 is 0.1%`;
  return z.number().min(least, message).lt(0.1, message).default(fallback);
}

/** What trading costs, in the tester and on paper. */
export const costFields = {
  MakerFee: field(fraction(0.0002, -0.01), [
    "Fee on limit fills, as a fraction: 0.0002 is 0.02%",
    "Taxa das ordens limitadas, em fração: 0.0002 é 0,02%",
    "Комиссия лимитных ордеров в долях: 0.0002 — это 0,02%",
  ]),
  TakerFee: field(fraction(0.00055, -0.01), [
    "Fee on market and stop fills, as a fraction",
    "Taxa das ordens a mercado e stop, em fração",
    "Комиссия рыночных и стоп-ордеров в долях",
  ]),
  SlippagePercent: field(fraction(0.001, 0), [
    "Slippage on market and stop fills. A fraction despite its name: 0.001 is 0.1%",
    "Slippage das ordens a mercado e stop. É uma fração, apesar do nome: 0.001 é 0,1%",
    "Проскальзывание рыночных и стоп-ордеров. В долях, несмотря на имя: 0.001 — это 0,1%",
  ]),
  FundingRate: field(fraction(0.0001, -0.1), [
    "Funding per interval, as a fraction; longs pay a positive rate",
    "Funding por intervalo, em fração; a taxa positiva é paga pelos comprados",
    "Фандинг за интервал в долях; положительную ставку платят лонги",
  ]),
  FundingIntervalHours: field(whole(8, 0, 8760), [
    "Hours between funding payments; 0 is off",
    "Horas entre pagamentos de funding; 0 desliga",
    "Часов между выплатами фандинга; 0 — выключено",
  ]),
};

const closeByMargin = group({
  enabled: field(off, ["Switches the rule on", "Liga a regra", "Включает правило"]),
  profit_balance: field(
    fromZero(0),
    [
      "Fires at this margin balance or above; 0 is off",
      "Dispara neste saldo de margem ou acima; 0 desliga",
      "Срабатывает при таком маржинальном балансе или выше; 0 — выключено",
    ],
    { needs: "enabled", amount: true },
  ),
  loss_balance: field(
    fromZero(0),
    [
      "Fires at this margin balance or below; 0 is off",
      "Dispara neste saldo de margem ou abaixo; 0 desliga",
      "Срабатывает при таком маржинальном балансе или ниже; 0 — выключено",
    ],
    { needs: "enabled", amount: true },
  ),
});

function isSet(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(isSet);
  return !/^(false|null|[0.,]*)$/i.test(String(value).trim());
}

/** The rules over all of an account's bots, live and in the tester. */
export const accountRuleFields = {
  open_positions_limiter: field(whole(0), [
    "The most open positions; at the limit, flat bots place no entries. 0 is off",
    "Máximo de posições abertas; no limite, bots sem posição não entram. 0 desliga",
    "Максимум открытых позиций; на пределе боты без позиции не входят. 0 — выключено",
  ]),
  close_by_margin: field(
    closeByMargin.prefault({}),
    [
      "Pause all bots and close everything at a margin balance",
      "Pausar todos os bots e fechar tudo ao atingir um saldo de margem",
      "Остановить всех ботов и закрыть всё при заданном маржинальном балансе",
    ],
    { guardsOtherKeys: isSet },
  ),
};
