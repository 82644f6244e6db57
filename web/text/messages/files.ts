import type { fileMessages } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const files: Words<typeof fileMessages> = {
  name_not_a_file: {
    en: "“{name}” cannot be a name: {fault}. Choose another.",
    pt: "“{name}” não pode ser um nome: {fault}. Escolha outro.",
    ru: "Имя «{name}» не подходит: {fault}. Выберите другое.",
  },
  name_empty: { en: "it is empty", pt: "está vazio", ru: "оно пустое" },
  name_has_signs: {
    en: 'it holds one of < > : " / \\ | ? * or a control character',
    pt: 'contém um de < > : " / \\ | ? * ou um caractere de controle',
    ru: 'в нём есть один из знаков < > : " / \\ | ? * или управляющий символ',
  },
  name_ends_badly: {
    en: "it ends with a dot or a space",
    pt: "termina com ponto ou espaço",
    ru: "оно оканчивается точкой или пробелом",
  },
  name_reserved: { en: "Windows reserves it", pt: "o Windows o reserva", ru: "оно зарезервировано в Windows" },
  name_too_long: {
    en: "it is longer than {bytes} bytes",
    pt: "tem mais de {bytes} bytes",
    ru: "оно длиннее {bytes} байт",
  },
  name_has_dot_first: {
    en: "The name {name} begins with a dot. Choose another.",
    pt: "O nome {name} começa com um ponto. Escolha outro.",
    ru: "Имя {name} начинается с точки. Выберите другое.",
  },
  name_exists: {
    en: "{name} already exists. Choose another name.",
    pt: "{name} já existe. Escolha outro nome.",
    ru: "{name} уже есть. Выберите другое имя.",
  },
  name_not_found: {
    en: "{name} was not found. It may have been renamed or deleted.",
    pt: "{name} não foi encontrado. Pode ter sido renomeado ou excluído.",
    ru: "{name} не найдено: возможно, переименовано или удалено.",
  },
  changed_since_read: {
    en: "It has changed since you opened it, so nothing was saved.",
    pt: "Mudou desde que você abriu, então nada foi salvo.",
    ru: "Файл изменился после открытия, поэтому ничего не сохранено.",
  },
  deleted_since_read: {
    en: "It was renamed or deleted since you opened it, so nothing was saved.",
    pt: "Foi renomeado ou excluído depois que você abriu, então nada foi salvo.",
    ru: "Файл переименован или удалён после открытия, поэтому ничего не сохранено.",
  },
  file_is_broken: {
    en: "The file is broken, and must be mended by hand: {fault}",
    pt: "O arquivo está danificado e precisa ser corrigido à mão: {fault}",
    ru: "Файл повреждён, его нужно исправить вручную: {fault}",
  },
  keys_would_move: {
    en: "New url_settings would send the stored keys elsewhere. Type {keys} again.",
    pt: "Novos url_settings enviariam as chaves guardadas a outro lugar. Digite {keys} de novo.",
    ru: "С новыми url_settings сохранённые ключи ушли бы на другой адрес. Введите {keys} заново.",
  },
  telegram_is_off: {
    en: "Telegram is off. Set telegram.bot_token and telegram.id_chat in settings_program.json.",
    pt: "O Telegram está desligado. Defina telegram.bot_token e telegram.id_chat em settings_program.json.",
    ru: "Telegram выключен. Задайте telegram.bot_token и telegram.id_chat в settings_program.json.",
  },
  name_given_twice: {
    en: "The name {name} is given twice. Rename one.",
    pt: "O nome {name} aparece duas vezes. Renomeie um deles.",
    ru: "Имя {name} встречается дважды. Переименуйте одно.",
  },
  names_exist: {
    en: "Nothing was saved, because these exist: {names}. Rename them, or import with “Skip that setting” or “Replace it”.",
    pt: "Nada foi salvo, pois já existem: {names}. Renomeie-as, ou importe com “Pular essa configuração” ou “Substituí-la”.",
    ru: "Ничего не сохранено, так как уже есть: {names}. Переименуйте их или выберите при импорте «Пропустить эту настройку» либо «Заменить её».",
  },
  key_is_masked: {
    en: "{key} is masked, and there is no stored one to keep. Type it whole.",
    pt: "{key} está mascarada, e não há uma guardada para manter. Digite-a inteira.",
    ru: "{key} скрыт, а сохранённого нет. Введите его целиком.",
  },
  folder_has_no_pairs: {
    en: "This folder has no settings, so no pairs to download.",
    pt: "Esta pasta não tem configurações, então não há pares para baixar.",
    ru: "В этой папке нет настроек, поэтому загружать нечего.",
  },
  update_under_way: {
    en: "An update is already running. Wait for it to end.",
    pt: "Já há uma atualização em curso. Aguarde o fim.",
    ru: "Обновление уже идёт. Дождитесь его конца.",
  },
};
