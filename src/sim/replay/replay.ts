import { type Bars, closedBarAt } from "../../core/bars.ts";
import { Indicators } from "../../core/indicators.ts";
import { toPrice, toQuantity } from "../../core/instrument.ts";
import { NO_ROW } from "../../core/minutes.ts";
import type { Side, Slot } from "../../core/slot.ts";
import { Moment } from "../../core/strategy.ts";
import { barOpenAtOrBefore } from "../../core/time.ts";
import { Trader } from "../../core/trader.ts";
import { type FillListener, fillRow } from "../fills.ts";
import { FundingSchedule } from "../funding.ts";
import { DISTURBANCES, type Disturbance, type Freedom, type Replayed, type Script, type Step } from "./script.ts";

type StepOf<Kind extends Step["kind"]> = Extract<Step, { kind: Kind }>;

/** One bot, minute by minute, under settings that change and with some of what disturbed it in real life. */
class Replay implements FillListener {
  readonly result: Replayed = { fills: [], funding: [] };
  private readonly script: Script;
  private readonly disturbances: readonly Disturbance[];
  private readonly freedoms: Record<"pause" | "downtime", Freedom> = { pause: "nothing", downtime: "all" };
  private seat: { trader: Trader; bars: Bars };
  private minute = 0;
  private nextStep = 0;

  constructor(script: Script, disturbances: readonly Disturbance[]) {
    const first = script.steps.find((step) => step.kind === "settings");
    if (!first) throw new RangeError("The bot has no recorded settings");
    this.script = script;
    this.disturbances = disturbances;
    this.seat = this.seatOf(first);
  }

  play(): Replayed {
    const { start, end, market, rules, alerts } = this.script;
    const { first, open, high, low, close, volume } = market.minutes;
    const alertMinutes = new Set(alerts.map((alert) => alert.minute));
    const funding = new FundingSchedule(rules, market.funding);
    funding.moveAfter(start - 1);
    let due = true;
    for (let minute = first + 1; minute < end; minute++) {
      const index = minute - first;
      const last = close[index - 1]!;
      this.minute = minute;
      if (minute === funding.minute) {
        this.payFunding(last, funding.rate);
        funding.moveAfter(minute);
      }
      // A bot that was held back decides at once when the replay frees it.
      due ||= minute === start && this.freedom(start - 1) !== this.freedom(start);
      due = this.takeSteps((step) => step.minute < minute || (step.minute === minute && !step.late)) || due;
      const { trader, bars } = this.seat;
      const opensBar = barOpenAtOrBefore(minute, bars.frame) === minute;
      if (due || opensBar || alertMinutes.has(minute) || trader.isAlarmed(last)) this.decide(last);
      else if (this.freedom(minute) !== "nothing") trader.retryHeld(last);

      const decidesLate = this.takeSteps((step) => step.minute === minute && (minute >= start || step.kind !== "fill"));
      const row = {
        minute,
        open: open[index]!,
        high: high[index]!,
        low: low[index]!,
        close: close[index]!,
        volume: volume[index]!,
      };
      if (minute < start) due = this.takeSteps((step) => step.minute === minute);
      else due = row.volume !== NO_ROW && fillRow(this.seat.trader.book, row, rules, this);
      if (decidesLate && !due) this.decide(last);
    }
    return this.result;
  }

  onFill(slot: Slot | undefined, side: Side, steps: number, ticks: number, maker: boolean): void {
    const { market, rules } = this.script;
    const price = toPrice(ticks, market.instrument);
    const quantity = toQuantity(side * steps, market.instrument);
    const fee = Math.abs(quantity) * price * (maker ? rules.MakerFee : rules.TakerFee);
    this.result.fills.push({ minute: this.minute, slot: slot?.name ?? "manual", quantity, price, fee, maker });
  }

  private seatOf({ settings, bars }: StepOf<"settings">): { trader: Trader; bars: Bars } {
    const { market, rules, alerts } = this.script;
    const setup = { settings, instrument: market.instrument, indicators: new Indicators(bars), fees: rules, alerts };
    return { trader: new Trader(setup), bars };
  }

  private freedom(minute: number): Freedom {
    const felt = (["pause", "downtime"] as const).filter(
      (cause) => minute < this.script.start || this.disturbances.includes(cause),
    );
    const freedoms = felt.map((cause) => this.freedoms[cause]);
    return freedoms.includes("nothing") ? "nothing" : freedoms.includes("exits") ? "exits" : "all";
  }

  private decide(lastTicks: number): void {
    const { minute, script } = this;
    const { trader, bars } = this.seat;
    const { instrument, minutes } = script.market;
    const freedom = this.freedom(minute);
    if (freedom === "nothing") return;
    const unrealised = trader.book.gainAt(lastTicks, trader.book.steps) * instrument.tick_size * instrument.qty_step;
    const balance = script.wallets[minute - minutes.first]! + (trader.usesUnrealised ? unrealised : 0);
    const bar = closedBarAt(bars, minute);
    trader.decide(Object.assign(new Moment(), { minute, bar, lastTicks, balance, mayAdd: freedom === "all" }));
  }

  private payFunding(lastTicks: number, rate: number): void {
    const { side, steps } = this.seat.trader.book;
    const { tick_size, qty_step } = this.script.market.instrument;
    if (side !== 0)
      this.result.funding.push({
        minute: this.minute,
        amount: -side * steps * qty_step * lastTicks * tick_size * rate,
      });
  }

  /** Says whether any of the steps calls for a decision. */
  private takeSteps(isDue: (step: Step) => boolean): boolean {
    const { steps } = this.script;
    let decides = false;
    for (; this.nextStep < steps.length && isDue(steps[this.nextStep]!); this.nextStep++) {
      decides = this.take(steps[this.nextStep]!) || decides;
    }
    return decides;
  }

  private take(step: Step): boolean {
    const { book } = this.seat.trader;
    const isLeadIn = step.minute < this.script.start;
    switch (step.kind) {
      case "settings":
        this.useSettings(step);
        return true;
      case "position":
        if (!isLeadIn) return false;
        book.setPosition(step.signedSteps < 0 ? -1 : 1, Math.abs(step.signedSteps), step.entryTicks, step.minute);
        book.recall(step.memory);
        return false;
      case "play": {
        const wasHalted = book.halted;
        book.halted = false;
        return wasHalted;
      }
      case "freedom": {
        const changes = this.freedoms[step.cause] !== step.freedom;
        this.freedoms[step.cause] = step.freedom;
        if (!isLeadIn && !this.disturbances.includes(step.cause)) return false;
        if (step.withdraws) this.withdrawEntries();
        return changes;
      }
      case "fill":
        if (isLeadIn) this.takeRealFill(step);
        else if (step.byHand && this.disturbances.includes("manual_action")) return this.takeManualFill(step);
        return isLeadIn;
    }
  }

  private useSettings(step: StepOf<"settings">): void {
    const old = this.seat.trader.book;
    this.seat = this.seatOf(step);
    const { book } = this.seat.trader;
    book.setPosition(old.side, old.steps, old.entryTicks, old.openedAt);
    book.recall(old.memory());
    book.closedPercent = old.closedPercent;
    for (const slot of book.slots)
      Object.assign(slot.resting, old.slots.find(({ name }) => name === slot.name)?.resting);
  }

  private withdrawEntries(): void {
    const { book } = this.seat.trader;
    for (const slot of book.entries) {
      if (!slot.resting.closes) slot.cancel("no adding");
      else Object.assign(slot.resting, { steps: book.steps, reduceOnly: true });
    }
  }

  private takeRealFill({ slot: name, side, steps, ticks, minute }: StepOf<"fill">): void {
    const { book } = this.seat.trader;
    const slot = book.slots.find((each) => each.name === name);
    if (slot?.resting.type === "none") slot.resting.steps = steps;
    book.fill(slot, side, steps, ticks, minute);
  }

  /** A close by hand closes whatever the replay holds, which may be more, less or nothing. */
  private takeManualFill({ side, steps, ticks, signedStepsAfter, minute }: StepOf<"fill">): boolean {
    const { book } = this.seat.trader;
    const onlyReduces = side * signedStepsAfter <= 0;
    const own = onlyReduces ? book.closedBy(side, signedStepsAfter === 0 ? book.steps : steps) : steps;
    if (own === 0) return false;
    this.onFill(undefined, side, own, ticks, false);
    book.fill(undefined, side, own, ticks, minute);
    return true;
  }
}

/** The tester's own result, then one more replay for each disturbance, on top of those before it. */
export function replayInStages(script: Script): Replayed[] {
  return [[], ...DISTURBANCES.map((_, index) => DISTURBANCES.slice(0, index + 1))].map((felt) =>
    new Replay(script, felt).play(),
  );
}
