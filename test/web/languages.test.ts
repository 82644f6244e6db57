import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importFiles } from "../../src/data/import/import.ts";
import { pt } from "../../web/text/pt/index.ts";
import { ru } from "../../web/text/ru/index.ts";
import { addPausedBot, eventually } from "../access/trading-desk.ts";
import { describeInBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { agree, button, ENGLISH, field, go, openUi, seen, TOOL_NAME } from "./support.ts";

const LANGUAGES = [
  {
    code: "en",
    words: {},
    small: "0.01",
    share: "62.5",
    large: "12,000",
    unclear: "1,005",
    says: "Buy 0.01 BTCUSDT",
    above: "Size: it must be above 0.",
    unusual: "is 62.5, and usual values run from 0.1 to 50",
    barred: "BTCUSDT is not among the account's allowed pairs (SOLUSDT)",
    jump: "jumps from 0.0102 to 10.2",
  },
  {
    code: "pt",
    words: pt,
    small: "0,01",
    share: "62,5",
    large: "12.000",
    unclear: "1.005",
    says: "Comprar 0,01 BTCUSDT",
    above: "deve ser maior que 0.",
    unusual: "é 62,5, e os valores usuais vão de 0,1 a 50",
    barred: "BTCUSDT não está entre os pares permitidos da conta (SOLUSDT)",
    jump: "salta de 0,0102 para 10,2",
  },
  {
    code: "ru",
    words: ru,
    small: "0,01",
    share: "62,5",
    large: "12 000",
    unclear: "1.005",
    says: "Купить 0,01 BTCUSDT",
    above: "должно быть больше 0.",
    unusual: "равно 62,5, а обычные значения — от 0,1 до 50",
    barred: "BTCUSDT нет среди разрешённых пар счёта (SOLUSDT)",
    jump: "прыгает с 0,0102 до 10,2",
  },
];

describeInBrowser("every form, with numbers typed the local way", () => {
  test.concurrent.for(LANGUAGES)(
    "in $code",
    async ({ code, words, small, share, large, unclear, says, above, unusual, jump, barred }) => {
      const server = await startServer();
      const t = (phrase: string) => words[phrase] ?? phrase;
      const { page } = await openUi(server, "/accounts/edit", server.token, { locale: code });
      const dialog = page.locator("dialog[open]");
      const setting = (path: string) => page.locator(`[name="${path}"]`);
      const bot = { account: code, strategy: `bot ${code}` };
      const held = async () => (await server.tool("get_bot_state", bot)).position?.size;
      async function choose(label: string) {
        await button(page, t("More")).click();
        await button(page.locator(":popover-open"), t(label)).click();
      }
      /** Agrees to a dialog that is in the page's language. */
      async function confirm(text: string | RegExp) {
        await seen(dialog, text);
        const shown = await dialog.innerText();
        expect(shown).not.toMatch(TOOL_NAME);
        if (code !== "en") expect(shown).not.toMatch(ENGLISH);
        await agree(page, text);
      }

      await setting("name").fill(code);
      await setting("paper_balance").fill(large);
      await button(page, t("Save")).click();
      await confirm("synthetic");
      expect((await server.tool("get_account", { account: code })).paper_balance).toBe(12_000);

      await addPausedBot(server, code, bot.strategy);
      await go(page, `/strategies/edit?name=${bot.strategy}`);
      await setting("options.stop_loss_long").fill(unclear);
      await button(page, t("Save")).click();
      await seen(page.locator(".setting [role=alert]"), /1005/);
      await setting("options.stop_loss_long").fill(share);
      await button(page, t("Save")).click();
      await confirm(`options.stop_loss_long: 0 → ${share}`);
      expect((await server.tool("get_strategy", { strategy: bot.strategy })).options.stop_loss_long).toBe(62.5);
      await seen(page.locator("main .notice"), unusual);

      await eventually(async () => expect((await server.tool("get_bot_state", bot)).last_price).toBeTruthy());
      await go(page, `/bot?${new URLSearchParams(bot)}`);
      await choose("Market order");
      await field(dialog, t("Size")).fill("0");
      await seen(dialog, above);
      await field(dialog, t("Size")).fill(unclear);
      await page.keyboard.press("Enter");
      await seen(dialog.getByRole("alert"), /1005/);
      await field(dialog, t("Size")).fill(small);
      await confirm(says);
      expect(await held()).toBe(0.01);

      await choose("Duplicate");
      await field(dialog, t("New name")).fill(`copy ${code}`);
      await field(dialog, t("Pair")).fill("ETHUSDT");
      await confirm(/ETHUSDT/);

      await go(page, `/trading?account=${code}`);
      await choose("Reduce positions");
      await field(dialog, t("Share to close, %")).fill(share);
      await confirm(`${share}%`);
      expect(await held()).toBeCloseTo(0.00375, 2);

      const account = await server.tool("get_account", { account: code });
      await server.tool("save_account", { settings: { ...account, limits: { allowed_symbols: ["SOLUSDT"] } } });
      await button(page, t("Market order")).click();
      await field(dialog, t("Pair")).selectOption("BTCUSDT");
      await field(dialog, t("Size")).fill(small);
      await seen(dialog.getByRole("alert"), barred);
      expect(await dialog.locator("[type=submit]").isDisabled()).toBe(true);
      await server.tool("close_position", bot);
      await server.tool("play_bot", bot);
      await go(page, `/bot?${new URLSearchParams(bot)}`);
      await seen(page.locator("main .notice", { hasText: t("Exits only") }), barred);

      const candles = join(server.dir, "candles.csv");
      const rows = [0.0102, 10.2].map((price, at) => [`2026-01-05 10:0${at}`, price, price, price, price, 1].join());
      writeFileSync(candles, rows.join("\n"));
      await importFiles(server.services.candles.pair("binance", "SUIUSDT"), [candles], Date.now());
      await go(page, "/tester/data?exchange=binance");
      await seen(page, jump);
      await seen(page.getByRole("table"), t("Has warnings"));

      await go(page, "/tester/settings/edit?exchange=synthetic&strategy=mrs2&symbol=BTCUSDT");
      await setting("name").fill(code);
      await setting("basic.balance_percentage_long").fill(share);
      await button(page, t("Save")).click();
      await page.getByRole("heading", { name: code, exact: true }).waitFor();
      expect((await server.tool("get_tester_settings", { name: code })).basic.balance_percentage_long).toBe(62.5);

      await go(page, "/tester/run/config");
      await setting("InitialBalance").fill(large);
      await button(page, t("Save")).click();
      await button(page, t("Discard")).waitFor({ state: "detached" });
      expect((await server.tool("get_tester_config")).InitialBalance).toBe(12_000);

      await go(page, "/system/config");
      await setting("chart.count").fill(`77${small[1]}0`);
      await button(page, t("Save")).click();
      await confirm("chart.count");
      expect(server.services.settings.program.get().chart.count).toBe(77);

      await go(page, "/access");
      await button(page, t("New token")).click();
      await field(dialog, t("Name")).fill("owner");
      await dialog.locator("[type=submit]").click();
      await seen(dialog.getByRole("alert"), /[“«]owner[”»]/);
      await field(dialog, t("Name")).fill(code);
      await confirm(t("Scope"));
      await page.close();
    },
  );
});
