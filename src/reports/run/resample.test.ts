import { expect, test } from "vitest";
import { resampleTrades } from "./resample.ts";

test("two trades resample to their four orders", () => {
  // +20% and -10% give +44%, +8% twice, and -19%.
  expect(resampleTrades([20, -12], 100, 10_000, 1)).toEqual({
    mc_samples: 10_000,
    mc_max_dd_p5: 0,
    mc_max_dd_p50: expect.closeTo(10),
    mc_max_dd_p95: expect.closeTo(19),
    mc_pnl_percent_p5: expect.closeTo(-19),
    mc_pnl_percent_p50: expect.closeTo(8),
    mc_pnl_percent_p95: expect.closeTo(44),
    mc_loss_probability: expect.closeTo(0.25, 1),
  });
});

test("the work is bounded, and one trade is nothing to resample", () => {
  expect(resampleTrades([1, -1], 100, 1e9, 1).mc_samples).toBe(100_000);
  expect(resampleTrades([1], 100, 50, 1)).toMatchObject({
    mc_samples: 0,
    mc_max_dd_p95: null,
    mc_loss_probability: null,
  });
});
