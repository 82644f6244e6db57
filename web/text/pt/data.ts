export const data = {
  "Days on disk": "Dias em disco",
  "Download candles": "Baixar candles",
  "Download for a settings folder": "Baixar para uma pasta de configurações",
  "Empty means the start of the tester's warm-up.": "Vazio significa o início do aquecimento do testador.",
  "Empty means today.": "Vazio significa hoje.",
  Gaps: "Lacunas",
  Missing: "Faltando",
  "No candles of this exchange are on disk. Download some, or import files with burrow data import.":
    "Não há candles desta corretora em disco. Baixe alguns, ou importe arquivos com burrow data import.",
  "One-minute candles on this machine. Generated prices need none.":
    "Candles de um minuto nesta máquina. Preços gerados não precisam deles.",
  "Part of the day": "Parte do dia",
  "The exchange has none": "A corretora não tem",
  "Whole day": "Dia inteiro",
  "With commas between.": "Separados por vírgula.",
  "With funding rates": "Com taxas de funding",
};
