import type { downloadMessages } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const downloads: Words<typeof downloadMessages> = {
  download_looking: {
    en: "Looking at what is stored",
    pt: "Verificando o que está guardado",
    ru: "Проверка сохранённого",
  },
  download_progress: {
    en: "{symbol} on {exchange}: {done} of {total} days",
    pt: "{symbol} em {exchange}: {done} de {total} dias",
    ru: "{symbol} на {exchange}, дней: {done} из {total}",
  },
  download_for_run: {
    en: "Downloading {symbol} on {exchange}: {done} of {total} days",
    pt: "Baixando {symbol} de {exchange}: {done} de {total} dias",
    ru: "Загрузка {symbol} с {exchange}, дней: {done} из {total}",
  },
  download_stopped: {
    en: "Stopped. Start it again to go on from there.",
    pt: "Parado. Inicie de novo para continuar dali.",
    ru: "Остановлено. Запустите снова, чтобы продолжить с этого места.",
  },
  download_done: {
    en: "Days downloaded: {days}. Pairs: {pairs}.",
    pt: "Dias baixados: {days}. Pares: {pairs}.",
    ru: "Загружено дней: {days}. Пар: {pairs}.",
  },
  download_partly_failed: {
    en: "{done} Some pairs failed.",
    pt: "{done} Alguns pares falharam.",
    ru: "{done} Часть пар не загрузилась.",
  },
  download_under_way: {
    en: "A download is already running ({state}). Wait until it ends.",
    pt: "Já há um download em curso ({state}). Aguarde o fim.",
    ru: "Загрузка уже идёт ({state}). Дождитесь её конца.",
  },
};
