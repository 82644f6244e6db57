import { expect, test } from "vitest";
import { play } from "./scenario.ts";

const sma = (len, multiplier) => ({ type: "SMA", source: "close", len, multiplier });

test("dc enters a tick outside its channel and leaves a tick outside the exit channel", () => {
  const rows = [
    [100, 102, 98, 100],
    [100, 101, 99, 100],
    [100, 101, 99, 100],
    [100, 104, 100, 104], // The three bars before have a top of 102.
    [104, 108, 103, 107],
    [107, 109, 105, 106],
    [106, 106, 101, 101], // The two bars before have a bottom of 103.
    [101, 101, 95, 96], // The three bars before have a bottom of 101.
  ];
  const { fills } = play("dc", rows, { section: { len: 3, exit_len: 2 } });
  expect(fills).toEqual(["3 long1 1@103", "6 exit_stop -1@102", "7 short1 -1@100", "7 end 1@96"]);
});

// SMA 2 from bar 2: 98.5, 99.5, 102.5, 103, 100.5. SMA 3 from bar 2: 99, 99.33, 101, 102.33, 101.67.
const WAVE = [100, 99, 98, 101, 104, 102, 99, 98];

test("moving_average_crossover reverses at the open after each cross, and not on the lines' first parting", () => {
  const section = { fast: { len: 2 }, slow: { len: 3 } };
  expect(play("moving_average_crossover", WAVE, { section }).fills).toEqual([
    "4 long1 1@101",
    "7 short1 -1@99",
    "7 short1 -1@99",
    "7 end 1@98",
  ]);
});

test("price_vs_ma follows the close across the average; with a side off, its cross only closes", () => {
  const { fills } = play("price_vs_ma", WAVE, { section: { len: 3 }, basic: { use_short: false } });
  expect(fills).toEqual(["4 long1 1@101", "6 short1 -1@102"]);
});

test("macd_trend follows the MACD line across its signal line", () => {
  // From bar 4, MACD is -1, 3.5, 1.75, -3.13, -1.56, 1.22 and its signal -1, 1.25, 1.5, -0.81, -1.19, 0.02.
  const closes = [100, 100, 100, 96, 96, 104, 104, 96, 96, 100, 101];
  const { fills } = play("macd_trend", closes, { section: { fast_len: 1, slow_len: 3, signal_len: 3 } });
  expect(fills).toEqual(["8 short1 -1@96", "10 long1 1@100", "10 long1 1@100", "10 end -1@101"]);
});

test("zigzag_double finds each level with its own side's detection", () => {
  const rows = [
    100,
    104,
    100,
    [100, 100, 94, 98],
    102,
    [102, 108, 102, 106],
    [106, 106, 101, 103], // Turns down. Over one bar the top is 106; over two it would be 108.
    107, // Turns up. Over two bars the bottom is 101; over one it would be 103.
    96,
  ];
  const section = { depth_long: 1, detection_long: 1, depth_short: 1, detection_short: 2 };
  expect(play("zigzag_double", rows, { section }).fills).toEqual([
    "7 long1 1@106",
    "8 short1 -1@101",
    "8 short1 -1@101",
    "8 end 1@96",
  ]);
});

test("webhook opens, ignores a repeat, reverses and closes, between bars too", () => {
  const alerts = { 1: "long", 2: "long", 3: "short", 5: "close" };
  const { fills } = play("webhook", [100, 101, 102, 103, 104, 105], { alerts, basic: { time_frame: "1h" } });
  expect(fills).toEqual(["1 long1 1@100", "3 short1 -1@102", "3 short1 -1@102", "5 close 1@104"]);
});

test("a signal that was stopped out does not enter again", () => {
  const { fills } = play("webhook", [100, 100, 90, 90, 90], { alerts: { 1: "long" }, options: { stop_loss_long: 5 } });
  expect(fills).toEqual(["1 long1 1@100", "2 stop_loss -1@95"]);
});

test.each([
  ["as it is, the exit follows the average down", {}, "2 exit -1@93"],
  ["only_profit keeps it at break-even", { only_profit: true }, "2 exit -1@95"],
])("mrs2: %s", (_, extra, exit) => {
  const section = { ma_long: sma(1, 0.95), ma_close_long: sma(1, 1.01), ...extra };
  const { fills } = play("mrs2", [100, 92, 96], { section, basic: { use_short: false } });
  expect(fills).toEqual(["1 long1 1@95", exit]);
});

test.each([
  [true, []],
  [false, ["1 long1 1@101", "1 end -1@99"]],
])("mrs2: an entry above the market with post_only %s", (post_only, expected) => {
  const section = { ma_long: { ...sma(1, 1.02), post_only }, ma_close_long: sma(1, 1.1) };
  const config = { SlippagePercent: 0.01 };
  expect(play("mrs2", [100, 100], { section, config, basic: { use_short: false } }).fills).toEqual(expected);
});

test.each([
  [false, ["1 long1 4@95", "2 long1 6@90", "2 end -10@88"]],
  [true, ["1 long1 4@95", "2 end -4@88"]],
])("mrs2: a partly filled entry with cancel_if_half_filled %s", (cancel_if_half_filled, expected) => {
  const section = { ma_long: sma(1, 0.95), ma_close_long: sma(1, 1.1), cancel_if_half_filled };
  const basic = { use_short: false, lot_long: 10 };
  const { fills } = play("mrs2", [100, [100, 100, 95, 95, 4], 88], {
    section,
    basic,
    config: { LimitOrderVolumeCheck: true },
  });
  expect(fills).toEqual(expected);
});

test("mrs2: an entry sent across the market fills before the other side's, whatever the candle's colour", () => {
  const long = { ma_long: { ...sma(1, 1.02), post_only: false }, ma_close_long: sma(1, 1.1) };
  const section = { ...long, ma_short: sma(1, 1.03), ma_close_short: sma(1, 0.9) };
  expect(play("mrs2", [100, [100, 104, 98, 99]], { section }).fills).toEqual(["1 long1 1@100", "1 end -1@99"]);
});
