// The strategies as the rules state them, sharing no code with src/. Everything is recomputed from the bars.
export const round = (ticks) => Math.floor(ticks + 0.5 + 1e-6);

const SOURCES = {
  open: (b) => b.open,
  high: (b) => b.high,
  low: (b) => b.low,
  close: (b) => b.close,
  hl2: (b) => (b.high + b.low) / 2,
  hlc3: (b) => (b.high + b.low + b.close) / 3,
  ohlc4: (b) => (b.open + b.high + b.low + b.close) / 4,
};

const windows = (xs, len, reduce) =>
  xs.map((_, i) => (i + 1 < len ? Number.NaN : reduce(xs.slice(i + 1 - len, i + 1))));
const sum = (xs) => xs.reduce((a, b) => a + b, 0);
const zip = (f, ...lists) => lists[0].map((_, i) => f(...lists.map((list) => list[i])));
const wma = (xs, len) => windows(xs, len, (w) => sum(w.map((x, i) => x * (i + 1))) / sum(w.map((_, i) => i + 1)));
const part = (len, by) => Math.max(1, Math.floor(len / by));

function ema(xs, len, definedFrom = len) {
  let e = Number.NaN;
  let seen = 0;
  return xs.map((x) => {
    if (Number.isNaN(x)) return x;
    e = seen++ === 0 ? x : e + (2 / (len + 1)) * (x - e);
    return seen >= definedFrom ? e : Number.NaN;
  });
}

const hull = (ma, xs, len) =>
  ma(
    zip((a, b) => 2 * a - b, ma(xs, part(len, 2)), ma(xs, len)),
    Math.round(Math.sqrt(len)),
  );

export function average(bars, { type, source, len }) {
  const xs = bars.map(SOURCES[source]);
  const highs = () => windows(bars.map(SOURCES.high), len, (w) => Math.max(...w));
  const lows = () => windows(bars.map(SOURCES.low), len, (w) => Math.min(...w));
  const e1 = ema(xs, len, 1);
  const e2 = ema(e1, len, 1);
  return {
    SMA: () => windows(xs, len, (w) => sum(w) / len),
    WMA: () => wma(xs, len),
    EMA: () => ema(xs, len),
    DEMA: () => zip((a, b) => 2 * a - b, e1, ema(e1, len)),
    TEMA: () => zip((a, b, c) => 3 * a - 3 * b + c, e1, e2, ema(e2, len)),
    ZLEMA: () =>
      ema(
        xs.map((x, i) => 2 * x - xs[Math.max(0, i - Math.floor((len - 1) / 2))]),
        len,
      ),
    Hma: () => hull(wma, xs, len),
    Ehma: () => hull(ema, xs, len),
    Thma: () =>
      wma(
        zip((a, b, c) => 3 * a - b - c, wma(xs, part(len, 3)), wma(xs, part(len, 2)), wma(xs, len)),
        len,
      ),
    H: highs,
    L: lows,
    DMA: () => zip((a, b) => (a + b) / 2, highs(), lows()),
  }[type]();
}

/** Levels by bar, undefined where there is none. */
export function levels(bars, spec, shift = 0) {
  return average(bars, spec).map((x) => (x >= 0 ? round(x * (spec.multiplier ?? 1) + shift) || undefined : undefined));
}

function mrs(section, basic, bars) {
  const sides = [1, -1].map((side) => {
    const name = side === 1 ? "long" : "short";
    const entries = [section[`ma_${name}`]].flat();
    const close = section[`ma_close_${name}`];
    const exit = section[`use_settings_from_open_${name}`] ? { ...entries[0], multiplier: close.multiplier } : close;
    const rungs = entries.map((spec, i) => ({ ...spec, slot: `${name}${i + 1}`, levels: levels(bars, spec) }));
    return { side, rungs: basic[`use_${name}`] ? rungs : [], exits: levels(bars, exit) };
  });
  return (bar, held) => {
    const levels = {};
    for (const { side, rungs, exits } of sides) {
      if (held === -side) continue;
      const exit = exits[bar];
      if (held === side) levels.exit = exit;
      for (const rung of rungs) {
        const price = rung.levels[bar];
        if (price === undefined || exit === undefined) continue;
        const far = ((side * (exit - price)) / price) * 100 >= section.distance_filter - 1e-9;
        const postOnly = rung.post_only && !section.unconditional_placement;
        levels[rung.slot] = far ? { type: "limit", side, price, lotX: rung.lot_x, postOnly } : "leave";
        if (!far && rung === rungs[0] && section.filter_close_position) levels.exitStays = true;
      }
    }
    return levels;
  };
}

function pivots(bars, depth, detection) {
  let line = bars.map(SOURCES.close);
  for (const len of [depth, Math.round((2 * depth) / 3), Math.round(depth / 3)]) line = ema(line, Math.max(1, len), 1);
  const state = { direction: 1 };
  return bars.map((_, i) => {
    const before = state.direction;
    if (i > 0 && Math.abs(line[i] - line[i - 1]) > 1e-6) state.direction = Math.sign(line[i] - line[i - 1]);
    if (i > 1 && state.direction !== before) {
      const recent = bars.slice(Math.max(0, i + 1 - detection), i + 1);
      const pivot = before === -1 ? Math.min(...recent.map(SOURCES.low)) : Math.max(...recent.map(SOURCES.high));
      if (pivot > state.pivot) state.long = pivot;
      if (pivot < state.pivot) state.short = pivot;
      state.pivot = pivot;
    }
    return { long: state.long, short: state.short };
  });
}

function stops(long, short, held) {
  return {
    long1: held !== 1 && long ? { type: "stop", side: 1, price: long } : undefined,
    short1: held !== -1 && short ? { type: "stop", side: -1, price: short } : undefined,
  };
}

function breakout(longs, shorts) {
  return (bar, held) => (longs[bar].long && shorts[bar].short ? stops(longs[bar].long, shorts[bar].short, held) : {});
}

const market = (side, signal) => ({ [side === 1 ? "long1" : "short1"]: { type: "market", side, signal } });

function crossing(leading, other) {
  const directionAt = (bar) => {
    for (let i = bar; i >= 0; i--) if (Math.abs(leading[i] - other[i]) > 1e-6) return Math.sign(leading[i] - other[i]);
    return 0;
  };
  return (bar, held) => {
    const direction = directionAt(bar);
    if (direction === 0 || direction === held) return {};
    return directionAt(bar - 1) === -direction ? market(direction, bar + 1) : { close: true };
  };
}

const zigzag = (s, _, bars) => breakout(pivots(bars, s.depth, s.detection), pivots(bars, s.depth, s.detection));

/** Each makes a function from the closed bar's index, the position's side, the minute and the opening minute to levels. */
export const PLAIN_STRATEGIES = {
  mrs2: mrs,
  mrs3: mrs,
  zigzag,
  zz: zigzag,
  zigzag_double: (s, _, bars) =>
    breakout(pivots(bars, s.depth_long, s.detection_long), pivots(bars, s.depth_short, s.detection_short)),
  dc(s, _, bars) {
    const edge = (type, len) => levels(bars, { type, len, source: "close" }, type === "H" ? 1 : -1);
    const [top, bottom] = [edge("H", s.len), edge("L", s.len)];
    const exits = { 1: edge("L", s.exit_len), "-1": edge("H", s.exit_len) };
    return (bar, held) =>
      held !== 0 && s.exit_len < s.len ? { exitStop: exits[held][bar] } : stops(top[bar], bottom[bar], held);
  },
  moving_average_crossover: (s, _, bars) => crossing(average(bars, s.fast), average(bars, s.slow)),
  price_vs_ma: (s, _, bars) => crossing(bars.map(SOURCES.close), average(bars, s)),
  macd_trend(s, _, bars) {
    const xs = bars.map(SOURCES[s.source]);
    const macd = zip((a, b) => a - b, ema(xs, s.fast_len), ema(xs, s.slow_len));
    return crossing(macd, ema(macd, s.signal_len));
  },
  webhook: (s, _, __, alerts) => (_bar, held, minute, openedAt) => {
    const alert = alerts.findLast((candidate) => candidate.minute <= minute);
    if (!alert) return {};
    const side = { long: 1, short: -1, close: 0 }[alert.action];
    if (side === held) return {};
    if (side !== 0 && minute - alert.minute < s.valid_minutes) return market(side, alert.id);
    return { close: alert.minute + s.valid_minutes > openedAt };
  },
};
