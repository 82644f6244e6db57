import { createRequire } from "node:module";
import { walletCoinOf } from "../core/settlement.ts";
import type { BarView, BotStateView } from "../live/views.ts";
import { decimal, signedMoney } from "../platform/wording.ts";

export interface ChartStyle {
  width: number;
  height: number;
  theme_dark: boolean;
}

type Palette = Record<"paper" | "ink" | "faint" | "grid" | "up" | "down" | "entry" | "level", string>;

const LIGHT: Palette = {
  paper: "#ffffff",
  ink: "#1b2330",
  faint: "#667085",
  grid: "#eceff3",
  up: "#0b8a6f",
  down: "#d63848",
  entry: "#2860d8",
  level: "#7d6a9e",
};
const DARK: Palette = {
  paper: "#12161d",
  ink: "#e6eaf0",
  faint: "#8f9aab",
  grid: "#222934",
  up: "#2ebd9a",
  down: "#f2626f",
  entry: "#6ea0ff",
  level: "#b3a2d4",
};

/** A horizontal line with its tag in the right margin. */
interface Mark {
  label: string;
  price: number;
  color: string;
  dashes: string;
}

/** Everything is laid out at this width and scaled, so that text keeps its proportion at any size. */
const WIDTH = 1000;
const PLOT = { left: 20, right: 730, top: 96, bottomMargin: 44 };
const TAG_HEIGHT = 40;
const MAX_SIDE_PIXELS = 4000;

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

function text(x: number, y: number, content: string, fill: string, size = 15, anchor = "start"): string {
  const safe = content.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ").replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" fill="${fill}" font-size="${size}" text-anchor="${anchor}">${safe}</text>`;
}

function line(x1: number, y1: number, x2: number, y2: number, color: string, dashes = "none"): string {
  return `<path d="M${x1} ${y1}L${x2} ${y2}" stroke="${color}" stroke-width="1.4" stroke-dasharray="${dashes}"/>`;
}

/** Highest first. A level where an order rests is shown once, as the order. */
function marksOf(bot: BotStateView, colors: Palette): Mark[] {
  const marks: Mark[] = bot.open_orders.flatMap((order) => {
    const price = order.TriggerPrice ?? order.Price;
    const label = `${order.Side} ${decimal(order.remainingSize)} ${order.slot ?? order.Type.toLowerCase()}`;
    const color = order.Side === "Buy" ? colors.up : colors.down;
    return price === null ? [] : [{ label, price, color, dashes: "9 5" }];
  });
  for (const { name, price } of bot.levels) {
    if (!marks.some((mark) => mark.price === price))
      marks.push({ label: name, price, color: colors.level, dashes: "2 5" });
  }
  if (bot.position) {
    const label = `${bot.position.side === "Buy" ? "Long" : "Short"} ${decimal(bot.position.size)} entry`;
    marks.push({ label, price: bot.position.entry_price, color: colors.entry, dashes: "none" });
  }
  if (bot.last_price) marks.push({ label: "Last price", price: bot.last_price, color: colors.faint, dashes: "1 3" });
  return marks.sort((a, b) => b.price - a.price);
}

/** Round prices, about eight of them. */
function gridPrices(low: number, high: number): number[] {
  const rough = (high - low) / 8;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Moves tags apart, keeping their order, so that none covers another. */
function spread(wantedYs: number[], bottom: number): number[] {
  let previous = Number.NEGATIVE_INFINITY;
  return wantedYs.map((y, index) => {
    previous = Math.max(previous + TAG_HEIGHT, Math.min(y, bottom - (wantedYs.length - 1 - index) * TAG_HEIGHT));
    return previous;
  });
}

function heading(bot: BotStateView, colors: Palette): string[] {
  const pnl = bot.position?.unrealized_pnl;
  const facts = [bot.account, bot.exchange, bot.mode, ...(bot.generated_prices ? ["generated prices"] : []), "UTC"];
  const result = pnl === undefined ? "No position" : `PnL ${signedMoney(pnl, walletCoinOf(bot.symbol))}`;
  const resultColor = pnl === undefined ? colors.faint : pnl < 0 ? colors.down : colors.up;
  return [
    text(PLOT.left, 42, `${bot.symbol} ${bot.time_frame} · ${bot.strategy}`.slice(0, 46), colors.ink, 24),
    text(PLOT.left, 70, facts.join(" · "), colors.faint, 16),
    text(WIDTH - 20, 42, result, resultColor, 20, "end"),
  ];
}

/** A bot's candles with its levels, orders and entry. `bars` must not be empty. */
export function chartSvg(bot: BotStateView, bars: readonly BarView[], style: ChartStyle): string {
  const colors = style.theme_dark ? DARK : LIGHT;
  const widthPixels = Math.round(clamp(style.width, 200, MAX_SIDE_PIXELS));
  const heightPixels = Math.round(clamp(style.height, widthPixels / 3, MAX_SIDE_PIXELS));
  const height = (WIDTH * heightPixels) / widthPixels;
  const bottom = height - PLOT.bottomMargin;
  const marks = marksOf(bot, colors);
  const prices = [...bars.flatMap((bar) => [bar.Low, bar.High]), ...marks.map((mark) => mark.price)];
  const [least, most] = [Math.min(...prices), Math.max(...prices)];
  const padding = Math.max((most - least) * 0.05, most * 1e-4);
  const [low, high] = [least - padding, most + padding];
  const yOf = (price: number): number => bottom - ((price - low) / (high - low)) * (bottom - PLOT.top);
  const barWidth = (PLOT.right - PLOT.left) / bars.length;
  const labelEvery = Math.ceil(bars.length / 5);

  const grid = gridPrices(low, high).flatMap((price) => [
    line(PLOT.left, yOf(price), PLOT.right, yOf(price), colors.grid),
    text(PLOT.right + 8, yOf(price) + 5, decimal(price), colors.faint, 13),
  ]);
  const candles = bars.flatMap((bar, index) => {
    const x = PLOT.left + (index + 0.5) * barWidth;
    const color = bar.Close >= bar.Open ? colors.up : colors.down;
    const top = yOf(Math.max(bar.Open, bar.Close));
    const body = Math.max(1.4, yOf(Math.min(bar.Open, bar.Close)) - top);
    const width = Math.min(barWidth * 0.7, 24);
    const time = bar.Timestamp.slice(5, 16).replace("T", " ");
    return [
      index % labelEvery === labelEvery >> 1 ? text(x, bottom + 26, time, colors.faint, 13, "middle") : "",
      line(x, yOf(bar.High), x, yOf(bar.Low), color),
      `<rect x="${x - width / 2}" y="${top}" width="${width}" height="${body}" fill="${color}"/>`,
    ];
  });
  const tagYs = spread(
    marks.map((mark) => yOf(mark.price)),
    bottom,
  );
  const tagLeft = PLOT.right + 100;
  const lines = marks.flatMap(({ label, price, color, dashes }, index) => {
    const y = tagYs[index] ?? 0;
    return [
      line(PLOT.left, yOf(price), PLOT.right, yOf(price), color, dashes),
      line(tagLeft - 22, yOf(price), tagLeft - 6, y, color),
      text(tagLeft, y - 3, decimal(price), color, 15),
      text(tagLeft, y + 13, label, color, 12),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${widthPixels}" height="${heightPixels}" viewBox="0 0 ${WIDTH} ${height}">`,
    `<rect width="${WIDTH}" height="${height}" fill="${colors.paper}"/>`,
    ...heading(bot, colors),
    ...grid,
    ...candles,
    ...lines,
    "</svg>",
  ].join("");
}

/** Renders off the main thread, with a packaged font, since servers have none. */
export async function renderPng(svg: string): Promise<Uint8Array> {
  const { renderAsync } = await import("@resvg/resvg-js");
  const fontFile = createRequire(import.meta.url).resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf");
  const font = { loadSystemFonts: false, fontFiles: [fontFile], defaultFontFamily: "DejaVu Sans" };
  return (await renderAsync(svg, { font })).asPng();
}
