import type { accessMessages } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const access: Words<typeof accessMessages> = {
  effect_differs: {
    en: "it would now do something other than was shown",
    pt: "agora faria algo diferente do que foi mostrado",
    ru: "теперь произошло бы не то, что было показано",
  },
  effect_grew: {
    en: "it would now do more than was shown",
    pt: "agora faria mais do que foi mostrado",
    ru: "теперь объём был бы больше показанного",
  },
  settings_changed: {
    en: "the settings that it showed have changed",
    pt: "as configurações mostradas mudaram",
    ru: "показанные настройки изменились",
  },
  preview_unknown: {
    en: "what was shown is out of date",
    pt: "o que foi mostrado está desatualizado",
    ru: "показанное устарело",
  },
  preview_outdated: {
    en: "Nothing was done: {reason}. Read it again before you agree.",
    pt: "Nada foi feito: {reason}. Leia de novo antes de confirmar.",
    ru: "Ничего не сделано: {reason}. Прочитайте ещё раз, прежде чем подтвердить.",
  },
  with_warnings: {
    en: "{text}\nWarnings:\n{warnings:lines}",
    pt: "{text}\nAvisos:\n{warnings:lines}",
    ru: "{text}\nПредупреждения:\n{warnings:lines}",
  },
  would_fail_now: {
    en: "It would fail now: {reason}",
    pt: "Agora falharia: {reason}",
    ru: "Сейчас это не выполнится: {reason}",
  },
  no_longer_applies: {
    en: "it no longer applies ({reason})",
    pt: "já não se aplica ({reason})",
    ru: "больше неприменимо ({reason})",
  },
  approval_timed_out: { en: "10 minutes have passed", pt: "passaram 10 minutos", ru: "прошло 10 минут" },
  approval_token_ended: { en: "its token has ended", pt: "o seu token terminou", ru: "его токен больше не действует" },
  approval_secret_lost: {
    en: "it held a secret, and burrow has restarted since",
    pt: "continha um segredo, e o burrow foi reiniciado",
    ru: "в нём был секрет, а burrow с тех пор перезапущен",
  },
  approval_void: {
    en: "The request is void: {reason}. Nothing was done.",
    pt: "O pedido caducou: {reason}. Nada foi feito.",
    ru: "Запрос недействителен: {reason}. Ничего не сделано.",
  },
  approval_denied: { en: "The request is already denied.", pt: "O pedido já foi negado.", ru: "Запрос уже отклонён." },
  approval_granted: {
    en: "The request is already approved.",
    pt: "O pedido já foi aprovado.",
    ru: "Запрос уже одобрен.",
  },
  approved_call_failed: {
    en: "Approved, but it failed: {reason}",
    pt: "Aprovado, mas falhou: {reason}",
    ru: "Одобрено, но не выполнено: {reason}",
  },
  credential_needed: { en: "Not signed in.", pt: "Sem sessão iniciada.", ru: "Вход не выполнен." },
  token_wrong: { en: "The token is wrong.", pt: "O token está errado.", ru: "Неверный токен." },
  token_revoked: {
    en: "The token “{name}” is revoked. Ask the owner for a new one.",
    pt: "O token “{name}” foi revogado. Peça outro ao dono.",
    ru: "Токен «{name}» отозван. Попросите у владельца новый.",
  },
  token_expired: {
    en: "The token “{name}” has expired. Ask the owner for a new one.",
    pt: "O token “{name}” expirou. Peça outro ao dono.",
    ru: "Срок токена «{name}» истёк. Попросите у владельца новый.",
  },
  code_wrong: {
    en: "The code is wrong or no longer valid. Check it, or ask for a new one.",
    pt: "O código está errado ou já não vale. Confira-o ou peça outro.",
    ru: "Код неверен или устарел. Проверьте его или запросите новый.",
  },
  too_many_wrong: {
    en: "Too many wrong tries. Wait a minute.",
    pt: "Tentativas erradas demais. Aguarde um minuto.",
    ru: "Слишком много неверных попыток. Подождите минуту.",
  },
  too_many_codes: {
    en: "Too many codes were asked for. Wait two minutes.",
    pt: "Foram pedidos códigos demais. Aguarde dois minutos.",
    ru: "Запрошено слишком много кодов. Подождите две минуты.",
  },
  token_not_found: {
    en: "No active token is named “{name}”.",
    pt: "Nenhum token ativo se chama “{name}”.",
    ru: "Действующего токена «{name}» нет.",
  },
  token_name_invalid: {
    en: "A token's name has 1 to 64 letters, digits, spaces or . _ @ -",
    pt: "O nome de um token tem de 1 a 64 letras, dígitos, espaços ou . _ @ -",
    ru: "Имя токена: от 1 до 64 букв, цифр, пробелов или . _ @ -",
  },
  token_name_reserved: {
    en: "The audit log reserves the name “{name}”. Choose another.",
    pt: "A auditoria reserva o nome “{name}”. Escolha outro.",
    ru: "Имя «{name}» занято журналом аудита. Выберите другое.",
  },
  token_name_taken: {
    en: "A token named “{name}” exists. Revoke it, or choose another name.",
    pt: "Já existe um token “{name}”. Revogue-o ou escolha outro nome.",
    ru: "Токен «{name}» уже есть. Отзовите его или выберите другое имя.",
  },
  token_accounts_empty: {
    en: "Name some accounts, or leave the field empty for all.",
    pt: "Indique contas ou deixe o campo vazio para todas.",
    ru: "Укажите счета или оставьте поле пустым, чтобы разрешить все.",
  },
  token_expiry_past: {
    en: "That day has begun already. Choose a later one, or none.",
    pt: "Esse dia já começou. Escolha um posterior, ou nenhum.",
    ru: "Этот день уже наступил. Выберите более поздний или оставьте пустым.",
  },
  token_account_unknown: {
    en: "No account is named “{name}” yet.",
    pt: "Ainda não há conta chamada “{name}”.",
    ru: "Счёта «{name}» пока нет.",
  },
  local_trust_ended: {
    en: "From now on every request needs a token, also from this machine.",
    pt: "A partir de agora todo pedido precisa de token, mesmo nesta máquina.",
    ru: "Теперь для каждого запроса нужен токен, даже с этой машины.",
  },
  takes_no_alerts: {
    en: "“{name}” takes no alerts. Set its basic.strategy to webhook.",
    pt: "“{name}” não recebe alertas. Defina basic.strategy como webhook.",
    ru: "«{name}» не принимает сигналы. Задайте в basic.strategy значение webhook.",
  },
};
