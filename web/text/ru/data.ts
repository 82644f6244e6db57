import type { data as phrases } from "../pt/data.ts";

export const data: typeof phrases = {
  "Days on disk": "Дней на диске",
  "Download candles": "Скачать свечи",
  "Download for a settings folder": "Скачать для папки настроек",
  "Empty means the start of the tester's warm-up.": "Пусто — с начала прогрева тестера.",
  "Empty means today.": "Пусто — сегодня.",
  Gaps: "Пропуски",
  Missing: "Отсутствует",
  "No candles of this exchange are on disk. Download some, or import files with burrow data import.":
    "Свечей этой биржи на диске нет. Скачайте их или импортируйте файлы командой burrow data import.",
  "One-minute candles on this machine. Generated prices need none.":
    "Минутные свечи на этой машине. Для сгенерированных цен они не нужны.",
  "Part of the day": "Часть дня",
  "The exchange has none": "Нет на бирже",
  "Whole day": "Весь день",
  "With commas between.": "Через запятую.",
  "With funding rates": "Со ставками фандинга",
};
