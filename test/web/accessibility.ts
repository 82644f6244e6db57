import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Page } from "playwright-core";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** What axe finds serious or critical, outside frames and the `skipped` selectors. */
export async function seriousFindings(page: Page, skipped: string[]): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(`${AXE};undefined`);
  return page.evaluate(async (exclude) => {
    // A rule's impact is fixed, so the lesser ones need not run.
    const lesser = axe._audit.rules.filter(({ impact }) => impact === "minor" || impact === "moderate");
    const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
    const options = { rules, preload: false, iframes: false, resultTypes: ["violations"] };
    const { violations } = await axe.run({ exclude }, options);
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  }, skipped);
}
