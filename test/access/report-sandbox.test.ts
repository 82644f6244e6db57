import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, openPage } from "../support/browser.ts";
import { startServer } from "../support/server.ts";

const REPORT = `<a href="second.html">next</a><script>
  const send = (mode) => fetch("/api/settings/config", { method: "POST", mode, credentials: "include", body: '{"name":"taken"}' });
  Promise.allSettled([send("cors"), send("no-cors"), (async () => localStorage.length)()]).then((attempts) => {
    document.body.insertAdjacentHTML("beforeend", "<p>" + attempts.map(({ status }) => status).join() + "</p>");
  });
</script>`;

describeInBrowser("a report in a signed-in browser", () => {
  test("runs its scripts, which cannot act as the user, and its links still work", async () => {
    const server = await startServer();
    const { settings, folder } = server.services;
    settings.program.set({ local_no_token: false });
    mkdirSync(folder.reports, { recursive: true });
    writeFileSync(join(folder.reports, "first.html"), REPORT);
    writeFileSync(join(folder.reports, "second.html"), "<h1>Second report</h1>");
    const { page } = await openPage();
    await page.request.post(`${server.url}/api/login`, { data: { token: server.token } });

    await page.goto(`${server.url}/tester-report/first.html`);
    expect(await page.textContent("p")).toBe("rejected,rejected,rejected");
    expect(settings.program.get().name).toBe("burrow");
    await page.click("a");
    expect(await page.textContent("h1")).toBe("Second report");
  });
});
