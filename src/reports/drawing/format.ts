import { formatMinute } from "../../core/time.ts";

export type Tone = "gain" | "loss" | "";

export const MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** Without thousands separators, so that a figure can be pasted into a spreadsheet. */
export function fixed(value: number | null, decimals = 2): string {
  if (value === null || !Number.isFinite(value)) return "n/a";
  return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
}

export function grouped(value: number | null, decimals = 0): string {
  return fixed(value, decimals).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function signed(value: number | null, decimals = 2): string {
  const text = grouped(value, decimals);
  return /^[\d.,]*[1-9]/.test(text) ? `+${text}` : text;
}

/** `1 trade`, `1,200 trades`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function toneOf(value: number | null): Tone {
  if (!value) return "";
  return value > 0 ? "gain" : "loss";
}

/** The date alone at midnight, else the date and the time. */
export function moment(minute: number): string {
  return formatMinute(minute).replace(" 00:00", "");
}

export function period(start: number, end: number): string {
  return `${moment(start)} to ${moment(end)}`;
}

/** How many decimals a step such as 0.001 has. */
export function decimalsOf(step: number): number {
  const [digits = "", exponent] = step.toExponential().split("e");
  return Math.min(16, Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent)));
}

/** Short names that still tell the columns apart: `ma_long.len` for `settings[*].mrs2.ma_long.len`. */
export function shortNames(names: readonly string[]): string[] {
  const shorts = names.map((name) => name.replace(/^settings\[\*\]\.(\w+\.(?=.*\.)|basic\.)?|^config_tester\./, ""));
  return shorts.map((short, at) => (shorts.indexOf(short) === shorts.lastIndexOf(short) ? short : (names[at] ?? "")));
}

/** Rounded down, so that a figure that misses a threshold never reads as the threshold. */
export function chancePercent(probability: number): number {
  return Math.floor(probability * 1000 + 1e-9) / 10;
}
