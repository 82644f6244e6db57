import type { callMessages } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const calls: Words<typeof callMessages> = {
  argument_faults: { en: "{faults:lines}", pt: "{faults:lines}", ru: "{faults:lines}" },
  argument_missing: {
    en: "{name:argument}: fill it in.",
    pt: "{name:argument}: preencha este campo.",
    ru: "{name:argument}: заполните это поле.",
  },
  argument_empty: {
    en: "{name:argument}: fill it in.",
    pt: "{name:argument}: preencha este campo.",
    ru: "{name:argument}: заполните это поле.",
  },
  argument_at_least: {
    en: "{name:argument}: it must be at least {bound}.",
    pt: "{name:argument}: deve ser pelo menos {bound}.",
    ru: "{name:argument}: должно быть не меньше {bound}.",
  },
  argument_above: {
    en: "{name:argument}: it must be above {bound}.",
    pt: "{name:argument}: deve ser maior que {bound}.",
    ru: "{name:argument}: должно быть больше {bound}.",
  },
  argument_at_most: {
    en: "{name:argument}: it must be at most {bound}.",
    pt: "{name:argument}: deve ser no máximo {bound}.",
    ru: "{name:argument}: должно быть не больше {bound}.",
  },
  argument_below: {
    en: "{name:argument}: it must be below {bound}.",
    pt: "{name:argument}: deve ser menor que {bound}.",
    ru: "{name:argument}: должно быть меньше {bound}.",
  },
  argument_too_short: {
    en: "{name:argument}: its length must be at least {bound}.",
    pt: "{name:argument}: o comprimento mínimo é {bound}.",
    ru: "{name:argument}: длина должна быть не меньше {bound}.",
  },
  argument_too_long: {
    en: "{name:argument}: its length must be at most {bound}.",
    pt: "{name:argument}: o comprimento máximo é {bound}.",
    ru: "{name:argument}: длина должна быть не больше {bound}.",
  },
  argument_not_whole: {
    en: "{name:argument}: it must be a whole number.",
    pt: "{name:argument}: deve ser um número inteiro.",
    ru: "{name:argument}: нужно целое число.",
  },
  argument_invalid: {
    en: "{name:argument}: this value cannot be used.",
    pt: "{name:argument}: este valor não pode ser usado.",
    ru: "{name:argument}: такое значение не подходит.",
  },
  needs_owner: {
    en: "Only the owner may do this.",
    pt: "Só o dono pode fazer isto.",
    ru: "Это может только владелец.",
  },
  needs_scope: {
    en: "This needs the scope {needed}, and the token “{token}” has {has}.",
    pt: "Isto exige o escopo {needed}, e o token “{token}” tem {has}.",
    ru: "Для этого нужны права {needed}, а у токена «{token}» права {has}.",
  },
  needs_every_account: {
    en: "This affects every account, and the token “{token}” is limited to some.",
    pt: "Isto afeta todas as contas, e o token “{token}” só vale para algumas.",
    ru: "Это затрагивает все счета, а токен «{token}» ограничен некоторыми.",
  },
  beyond_accounts: {
    en: "The token “{token}” may use only these accounts: {accounts}.",
    pt: "O token “{token}” só pode usar estas contas: {accounts}.",
    ru: "Токену «{token}» доступны только эти счета: {accounts}.",
  },
  owners_fields: {
    en: "Only the owner may change {fields}.",
    pt: "Só o dono pode alterar {fields}.",
    ru: "Менять {fields} может только владелец.",
  },
  owners_chat: {
    en: "Only the owner may choose tg_notification.id_chat. Set it to 0.",
    pt: "Só o dono pode escolher tg_notification.id_chat. Use 0.",
    ru: "Выбрать tg_notification.id_chat может только владелец. Поставьте 0.",
  },
  change_program: {
    en: "Change the program's settings:\n{changes:lines}",
    pt: "Alterar as configurações do programa:\n{changes:lines}",
    ru: "Изменить настройки программы:\n{changes:lines}",
  },
  replace_api_token: {
    en: "The old api_token stops working at once. This page stays signed in.",
    pt: "O api_token antigo deixa de valer na hora. Esta página continua conectada.",
    ru: "Старый api_token сразу перестанет действовать. На этой странице вход сохранится.",
  },
  stop_effect: {
    en: "Running bots: {bots}. Their entries are withdrawn.\nOpen positions: {positions} ({sums}). Exits and stops stay on the exchange, but nothing moves them until burrow runs again.",
    pt: "Bots ativos: {bots}. As suas entradas são retiradas.\nPosições abertas: {positions} ({sums}). Saídas e stops ficam na corretora, mas nada os move até o burrow voltar.",
    ru: "Работающих ботов: {bots}. Их входы будут сняты.\nОткрытых позиций: {positions} ({sums}). Выходы и стопы останутся на бирже, но двигать их до запуска burrow некому.",
  },
  stop_program: { en: "Stop burrow.\n{effect}", pt: "Parar o burrow.\n{effect}", ru: "Остановить burrow.\n{effect}" },
  stopping: { en: "Stopping. {effect}", pt: "Parando. {effect}", ru: "Останавливается. {effect}" },
  run_update: {
    en: "Run update_command, then exit to be restarted.\n{effect}",
    pt: "Executar update_command e sair para ser reiniciado.\n{effect}",
    ru: "Выполнить update_command и выйти для перезапуска.\n{effect}",
  },
  stop_needs_credential: {
    en: "Sign in first: being on this machine is not enough to stop burrow.",
    pt: "Entre primeiro: estar nesta máquina não basta para parar o burrow.",
    ru: "Сначала войдите: чтобы остановить burrow, мало быть на этой машине.",
  },
  thin_history: {
    en: "Thin the balance history of “{account}” (points: {points}). The last day stays whole, then each hour's extremes for 30 days, then each day's. No money moves.",
    pt: "Reduzir o histórico de saldo de “{account}” (pontos: {points}). Fica o último dia inteiro, os extremos de cada hora por 30 dias e depois os de cada dia. Nenhum dinheiro se move.",
    ru: "Проредить историю баланса «{account}» (точек: {points}). Останутся последние сутки целиком, экстремумы каждого часа за 30 дней, затем каждого дня. Деньги не двигаются.",
  },
  orders_return: {
    en: "Running bots ({count}) will place their orders again. Pause them first to keep them off.",
    pt: "Os bots ativos ({count}) recolocarão as ordens. Pause-os antes para evitar isso.",
    ru: "Работающие боты ({count}) выставят ордера заново. Чтобы этого не было, сначала поставьте их на паузу.",
  },
  foreign_orders_stay: {
    en: "Orders that burrow did not place were left alone: {count}. Cancel them one by one under Positions.",
    pt: "Ordens que o burrow não colocou ficaram como estão: {count}. Cancele-as uma a uma em Posições.",
    ru: "Ордера, выставленные не burrow, не тронуты: {count}. Отмените их по одному в разделе «Позиции».",
  },
  positions_without_exit: {
    en: "These positions now have no exit: {symbols}.",
    pt: "Estas posições ficaram sem saída: {symbols}.",
    ru: "Эти позиции остались без выхода: {symbols}.",
  },
};
