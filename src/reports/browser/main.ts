import { type MiningMapData, miningMap } from "../drawing/mining-map.ts";
import { mountChart } from "./chart.ts";
import { find } from "./dom.ts";
import { moveInHeatMap } from "./heat-keys.ts";
import { mountTable } from "./table.ts";
import { Timeline } from "./timeline.ts";

const timeline = new Timeline();

function reveal(from: number, to: number, texts: string[]): void {
  const pairs = document.querySelector<HTMLSelectElement>(".switcher select");
  const pair = [...(pairs?.options ?? [])].find((option) => texts.some((text) => option.text.startsWith(`${text} · `)));
  if (pair) {
    pair.selected = true;
    pairs?.dispatchEvent(new Event("change"));
  }
  timeline.focus(from, to);
  const shown = document.querySelector(".chart.candles") ?? document.querySelector(".chart");
  shown?.closest("section")?.scrollIntoView({ block: "start" });
}

function mountMiningMap(host: HTMLElement, data: MiningMapData): void {
  const chosen = (name: string): number => find<HTMLSelectElement>(host, `[name="${name}"]`).selectedIndex;
  host.addEventListener("change", () => {
    const statistic = chosen("statistic") === 0 ? "best" : "mean";
    const map = miningMap(data, {
      across: chosen("across"),
      down: chosen("down"),
      metric: chosen("metric"),
      statistic,
    });
    find(host, ".map").innerHTML = map?.text ?? "";
  });
}

function mountSwitcher(host: HTMLElement): void {
  const select = find<HTMLSelectElement>(host, "select");
  select.addEventListener("change", () => {
    host.querySelectorAll<HTMLElement>(":scope > .panel").forEach((panel, index) => {
      panel.hidden = index !== select.selectedIndex;
    });
  });
}

document.documentElement.classList.add("has-script");
for (const block of document.querySelectorAll<HTMLElement>("script[data-kind]")) {
  const host = block.parentElement;
  if (!host) continue;
  const data = JSON.parse(block.textContent);
  if (block.dataset.kind === "chart") mountChart(host, data, timeline);
  if (block.dataset.kind === "table") mountTable(host, data, reveal);
  if (block.dataset.kind === "mining-map") mountMiningMap(host, data);
}
document.querySelectorAll<HTMLElement>(".switcher").forEach(mountSwitcher);
document.addEventListener("keydown", moveInHeatMap);
