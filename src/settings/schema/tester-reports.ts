import { z } from "zod";
import { field } from "../../core/fields.ts";
import { group, inert, off, on, whole } from "./common.ts";

const height = field(whole(550, 50, 10_000), [
  "The chart's height in pixels",
  "Altura do gráfico em pixels",
  "Высота графика в пикселях",
]);

const report = group({
  enable_html_report: field(on, [
    "Write an HTML report for each run",
    "Gravar um relatório HTML por execução",
    "Создавать HTML-отчёт для каждого прогона",
  ]),
  enable_json_report: field(off, [
    "Write a JSON report for each mined run",
    "Gravar um relatório JSON por execução da otimização",
    "Создавать JSON-отчёт для каждого прогона перебора",
  ]),
  json_daily: field(on, [
    "Daily series in the JSON report, which portfolio analysis needs",
    "Séries diárias no relatório JSON, exigidas pela análise de carteira",
    "Дневные ряды в JSON-отчёте, нужные для анализа портфеля",
  ]),
  chart_ohlc_height: height,
  chart_balance_height: height,
  chart_position_height: height,
  include_chart_ohlc: field(on, ["Candles with trades", "Candles com as operações", "Свечи со сделками"]),
  include_chart_balance: field(on, ["Equity and drawdown", "Patrimônio e drawdown", "Капитал и просадка"]),
  include_chart_position: field(on, ["Exposure over time", "Exposição ao longo do tempo", "Размер позиций во времени"]),
  include_settings: field(on, ["The settings that ran", "As configurações executadas", "Настройки прогона"]),
  include_strategy_settings: field(z.boolean().optional(), [
    "The older name of include_settings; read when that is absent",
    "Nome antigo de include_settings; vale quando aquele falta",
    "Старое имя include_settings; читается, если того нет",
  ]),
  include_trades_table: field(on, ["The table of fills", "Tabela de execuções", "Таблица сделок"]),
  include_summary_table: field(on, ["The table of metrics", "Tabela de métricas", "Таблица показателей"]),
  include_analytics: field(on, ["Analytics of the trades", "Análise das operações", "Аналитика сделок"]),
  include_monthly_returns_heatmap: field(on, [
    "Monthly returns as a heat map",
    "Retornos mensais em mapa de calor",
    "Тепловая карта доходности по месяцам",
  ]),
  include_position_stats: field(on, ["Position statistics", "Estatísticas das posições", "Статистика позиций"]),
  analytics_monte_carlo: field(whole(0, 0, 100_000), [
    "Resamplings of the trades, for a range of drawdowns; 0 is off",
    "Reamostragens das operações, para uma faixa de drawdowns; 0 desliga",
    "Число повторных выборок сделок для диапазона просадок; 0 — выключено",
  ]),
  analytics_monte_carlo_seed: field(
    z.int().default(42),
    ["Seeds the resampling", "Semente da reamostragem", "Зерно повторных выборок"],
    { needs: "analytics_monte_carlo" },
  ),
  enable_timing_logs: inert(off, ["Timing lines in the log", "Tempos no log", "Замеры времени в журнале"]),
});

const optimizer = group({
  chart_height: height,
  z_parameters: field(z.array(z.string().trim()).default(["TotalPnLPercent", "MaxDrawdownPercent", "ProfitFactor"]), [
    "The history columns to draw as heat maps",
    "Colunas do histórico exibidas em mapas de calor",
    "Столбцы истории для тепловых карт",
  ]),
});

const column = inert(off, [
  "An optional history column",
  "Coluna opcional do histórico",
  "Дополнительный столбец истории",
]);
const history = group({
  pnl_without_top5: column,
  pnl_without_best_pair: column,
  ulcer_index: column,
  mc_max_dd_p95: column,
  mc_loss_probability: column,
  AnyEnabled: column,
});

export const reportFields = {
  report: field(report.prefault({}), ["A run's report", "Relatório de uma execução", "Отчёт о прогоне"]),
  report_optimizer: field(optimizer.prefault({}), ["The mining report", "Relatório da otimização", "Отчёт о переборе"]),
  reports_history: field(history.prefault({}), [
    "hamster-bot's optional history columns",
    "Colunas opcionais do histórico do hamster-bot",
    "Дополнительные столбцы истории hamster-bot",
  ]),
};
