import type { researchText } from "../../../src/api/message-types.ts";
import type { Words } from "./words.ts";

export const research: Words<typeof researchText> = {
  research_died: {
    en: "The research process {how}. Trading goes on, and jobs that had been accepted are taken up again.",
    pt: "O processo de pesquisa {how}. As operações continuam, e as tarefas já aceitas serão retomadas.",
    ru: "Процесс исследований {how}. Торговля продолжается, а принятые задания будут возобновлены.",
  },
  research_download_lost: {
    en: "The research process {how}. Start the download again: the days that it had are kept.",
    pt: "O processo de pesquisa {how}. Inicie o download de novo: os dias já baixados foram mantidos.",
    ru: "Процесс исследований {how}. Запустите загрузку снова: уже загруженные дни сохранены.",
  },
  research_killed: {
    en: "was killed, as the system does when memory runs out",
    pt: "foi encerrado à força, como o sistema faz quando a memória acaba",
    ru: "был принудительно завершён, как делает система при нехватке памяти",
  },
  research_signalled: {
    en: "was ended by the signal {signal}",
    pt: "foi encerrado pelo sinal {signal}",
    ru: "был завершён сигналом {signal}",
  },
  research_exited: {
    en: "ended with the code {code}",
    pt: "terminou com o código {code}",
    ru: "завершился с кодом {code}",
  },
  research_not_started: {
    en: "could not be started ({cause})",
    pt: "não pôde ser iniciado ({cause})",
    ru: "не удалось запустить ({cause})",
  },
  research_damaged: {
    en: "{path} is damaged. Move it away, with its -wal and -shm files, and put its newest copy from database-backups in its place. Without one, the tester's queue, its list of runs and the count of looks at the holdout are lost; reports and trials stay.",
    pt: "{path} está danificado. Mova-o, junto com os arquivos -wal e -shm, e ponha no lugar a cópia mais recente de database-backups. Sem ela, a fila do testador, a lista de execuções e a contagem de consultas ao período reservado serão perdidas; os relatórios e as tentativas ficam.",
    ru: "Файл {path} повреждён. Уберите его вместе с файлами -wal и -shm и положите на его место последнюю копию из database-backups. Без неё очередь тестера, список прогонов и счётчик проверок на отложенном периоде пропадут; отчёты и учёт попыток останутся.",
  },
  research_stopping: {
    en: "burrow is stopping. Try again once it runs.",
    pt: "O burrow está parando. Tente de novo quando ele estiver em execução.",
    ru: "burrow останавливается. Повторите, когда он снова заработает.",
  },
  research_other_version: {
    en: "burrow {server} is running, but {installed} has been installed since. Restart burrow to use the tester.",
    pt: "O burrow {server} está em execução, mas o {installed} foi instalado depois. Reinicie o burrow para usar o testador.",
    ru: "Работает burrow {server}, но уже установлен {installed}. Перезапустите burrow, чтобы пользоваться тестером.",
  },
};
