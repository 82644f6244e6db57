import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatMinute, MINUTE_MS } from "../core/time.ts";
import { SYNTHETIC_WARNING } from "../data/synthetic.ts";
import { freeTimedName, toFileName, writeAtomically } from "../platform/files.ts";
import { builtFile, VERSION } from "../platform/package.ts";
import { counted } from "./drawing/format.ts";
import { type Content, Html, html } from "./drawing/html.ts";
import { notice } from "./drawing/parts.ts";
import type { SummaryPlace } from "./inputs.ts";

export const MAX_WARNINGS = 50;
const MAX_COMMENT_CHARACTERS = 5000;

export interface Page extends Omit<SummaryPlace, "directory"> {
  /** What sort of report it is, such as "Backtest". */
  kind: string;
  facts: readonly string[];
  /** Comes before everything else. */
  alarm?: Content;
  body: Content;
}

interface Assets {
  script: Html;
  style: Html;
  policy: string;
}

let assets: Assets | undefined;

function loadAssets(): Assets {
  const read = (name: string): string => readFileSync(builtFile(`report-pages/${name}`), "utf8");
  const script = read("main.js");
  const hash = createHash("sha256").update(script).digest("base64");
  // A report also travels as a file, where no header protects it.
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:`;
  return { script: new Html(script), style: new Html(read("main.css")), policy };
}

function warningList(all: readonly string[]): Content {
  // Generated prices have a notice of their own.
  const warnings = all.filter((text) => text !== SYNTHETIC_WARNING.text);
  if (warnings.length === 0) return null;
  const more = warnings.length - MAX_WARNINGS;
  return html`<details class="notice warnings" ${warnings.length <= 3 && "open"}>
    <summary>${counted(warnings.length, "warning")}</summary>
    <ul>${warnings.slice(0, MAX_WARNINGS).map((text) => html`<li>${text}</li>`)}${more > 0 && html`<li>and ${more} more</li>`}</ul>
  </details>`;
}

/** One self-contained file: it loads nothing, and needs no storage or same-origin rights. */
export function renderPage(page: Page): string {
  assets ??= loadAssets();
  const generated =
    page.generatedPrices &&
    notice(
      "caution",
      "Generated prices",
      "These candles are synthetic. The results say nothing about any real market.",
    );
  return html`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${assets.policy}">
    <link rel="icon" href="data:,">
    <title>${page.name_comment} · ${page.kind}${page.generatedPrices && " · generated prices"}</title>
    <style>${assets.style}</style>
    </head>
    <body>
    <header>
      <p class="kind">burrow · ${page.kind}</p>
      <h1>${page.name_comment}</h1>
      <ul class="facts">${page.facts.map((fact) => html`<li>${fact}</li>`)}</ul>
      ${page.comment && html`<p class="comment">${page.comment.slice(0, MAX_COMMENT_CHARACTERS)}</p>`}
    </header>
    <main>${page.alarm}${generated}${warningList(page.warnings)}${page.body}</main>
    <footer>Made by burrow ${VERSION} on ${formatMinute(Math.floor(page.nowMs / MINUTE_MS))}. All times are UTC.
      A simulation does not promise future results. Charts by uPlot (MIT, Leon Sorokin).</footer>
    <script>${assets.script}</script>
    </body>
    </html>
  `.text;
}

/** `name_comment` as the start of a file's name, with room left for the rest. */
export function namePart(text: string): string {
  return toFileName(text, 100);
}

/** Writes `<stem>_<yyyyMMdd_HHmmss>.html`, and answers that name. */
export function writeSummaryPage(directory: string, stem: string, page: Page): string {
  const name = freeTimedName(directory, stem, "html", page.nowMs);
  writeAtomically(join(directory, name), renderPage(page));
  return name;
}
