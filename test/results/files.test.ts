import { existsSync, readFileSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { startTelegram } from "../stand-ins/telegram.ts";
import { ManualClock } from "../support/clock.ts";
import { startServer } from "../support/server.ts";
import { CONFIG, meanReversion, putFile } from "./support.ts";

const telegram = await startTelegram();
const clock = new ManualClock(Date.UTC(2026, 0, 1));
const server = await startServer({ env: telegram.env, clock });
afterAll(() => telegram.stop());

const status = async (tool, given) => (await server.tryTool(tool, given)).status;

describe("list_tester_files", () => {
  test("an unused root is empty", async () => {
    expect(await server.tool("list_tester_files", { root: "runs" })).toMatchObject({ total: 0, items: [] });
  });

  test("gives folders by name, then files newest first, in pages", async () => {
    for (const name of ["b/x", "A/x", ".plans/x", "reports_history.bin"]) putFile(server, `report/list/${name}`, "");
    utimesSync(putFile(server, "report/list/old.html", "12345"), 1000, 1000);
    utimesSync(putFile(server, "report/list/run_snapshot_n.json", "{}"), 2000, 2000);
    const list = (given = {}) => server.tool("list_tester_files", { path: "list", ...given });

    const { items, total } = await list();
    expect([total, ...items.map((item) => item.name)]).toEqual([4, "A", "b", "run_snapshot_n.json", "old.html"]);
    expect(items.map((item) => item.snapshot)).toEqual([false, false, true, false]);
    expect(items[3]).toMatchObject({
      is_dir: false,
      size: 5,
      modified_utc: "1970-01-01T00:16:40.000Z",
      editable: false,
    });
    expect(await list({ offset: 1, limit: 1 })).toMatchObject({
      total: 4,
      items: [{ name: "b" }],
      note: "Continue with offset=2",
    });
    expect(await list({ contains: "OLD" })).toMatchObject({ total: 1, items: [{ name: "old.html" }] });
    expect(await list({ path: "LIST/a" })).toMatchObject({ items: [{ name: "x" }] });
    expect(await status("list_tester_files", { path: "missing" })).toBe(404);
  });
});

describe("read_tester_file", () => {
  const rows = Array.from(
    { length: 5000 },
    (_, index) => `${index + 1},"name, ${index + 1}",${index % 2 ? "even" : "odd"}`,
  );
  const whole = `id,name,parity\n${rows.join("\n")}\n`;
  putFile(server, "report/read/rows.csv", whole);
  const read = (given = {}) => server.tool("read_tester_file", { path: "read/rows.csv", ...given });

  test("a tool's pages keep the header, and together are the file", async () => {
    const seen = [];
    for (let offset: string | undefined = "0"; offset !== undefined; ) {
      const page = await read({ offset });
      const [header, ...lines] = page.split("\n");
      expect([header, page.length < 41_000]).toEqual(["id,name,parity", true]);
      offset = /^\.\.\. \[lines \d+-\d+ of 5000(?:; continue with offset=(\d+))?\]$/.exec(lines.pop())![1];
      seen.push(...lines);
    }
    expect(seen).toEqual(rows);
  });

  test("picks lines and columns", async () => {
    expect(await read({ offset: 1, limit: 2, contains: "even", columns: ["name", "ID"] })).toBe(
      'name,id\n"name, 4",4\n"name, 6",6\n... [lines 2-3 of 2500; continue with offset=3]',
    );
    expect(await read({ tail_lines: 1 })).toBe(`id,name,parity\n${rows[4999]}\n... [lines 5000-5000 of 5000]`);
    await expect(read({ columns: ["nope"] })).rejects.toThrow(/HTTP 400.*id, name, parity/);
  });

  test("bare REST gives the whole file, as a download", async () => {
    const { text, headers } = await server.rest("read_tester_file", { path: "read/rows.csv" });
    expect(text).toBe(whole);
    expect(headers.get("content-disposition")).toMatch(/^attachment/);
  });
});

describe("snapshots", () => {
  const snapshot = { settings: [meanReversion("a", "AAAUSDT")], tester_config: CONFIG };
  const save = (path, content) => server.tryTool("save_tester_file", { path, content });

  test("are created, edited and read back", async () => {
    expect((await save("sub/one.json", snapshot)).body).toEqual({ success: true, created: true });
    expect((await save("sub/one.json", { tester_config: { InitialBalance: 5 } })).body.created).toBe(false);
    const { body } = await server.get("/api/tester/files/content?root=runs&path=sub/one.json");
    expect(body).toEqual({ settings: snapshot.settings, tester_config: { InitialBalance: 5 } });
    const { items } = await server.tool("list_tester_files", { root: "runs", path: "sub" });
    expect(items).toMatchObject([{ name: "one.json", snapshot: true, editable: true }]);
  });

  test.each([
    ["new.json", { tester_config: CONFIG }],
    ["new.txt", snapshot],
    ["CON.json", snapshot],
    ["kept.json/new.json", snapshot],
    ["kept.json", { ...snapshot, tester_config: { InitialBalance: "much" } }],
  ])("a bad save of %s is refused and changes nothing", async (path, content) => {
    const kept = putFile(server, "runs/kept.json", JSON.stringify(snapshot));
    expect((await save(path, content)).status).toBe(400);
    expect(readFileSync(kept, "utf8")).toBe(JSON.stringify(snapshot));
    expect((await server.tool("list_tester_files", { root: "runs", contains: "new" })).total).toBe(0);
  });
});

test("delete_tester_file removes a file or a folder, never a root", async () => {
  const [history, index, other] = ["reports_history.csv", "reports_history.bin", "deep/other.html"].map((name) =>
    putFile(server, `report/gone/${name}`, "x"),
  );
  await server.tool("delete_tester_file", { path: "gone/reports_history.csv" });
  expect([history, index, other].map(existsSync)).toEqual([false, false, true]);
  for (const path of [".", "./", "gone/.."]) expect(await status("delete_tester_file", { path })).toBe(400);
  await server.tool("delete_tester_file", { path: "gone" });
  expect(existsSync(other)).toBe(false);
  expect(await status("delete_tester_file", { path: "gone" })).toBe(404);
});

test("no path leaves its root, by .. or by a link", async () => {
  putFile(server, "report/linked/x", "");
  symlinkSync(server.dir, join(server.dir, "tester/report/linked/out"));
  for (const path of ["../../settings_program.json", "linked/out/settings_program.json"]) {
    for (const [tool, given] of Object.entries({
      list_tester_files: { path },
      read_tester_file: { path },
      delete_tester_file: { path },
      read_tester_report: { path },
      tester_report_summaries: { reports: [path] },
      tester_portfolio_analysis: { path },
      tester_mining_top: { report_folder: path },
      tester_overfitting: { report_folder: path },
      tester_mining_robustness: { folders: [path, "linked"] },
      send_tester_report_to_telegram: { path },
      tester_publish_files: { path },
    })) {
      expect((await server.tryTool(tool, given)).text, tool).toMatch(/^HTTP 400.*leaves its folder/);
    }
  }
  symlinkSync(join(server.dir, "settings_program.json"), join(server.dir, "tester/report/linked/reports_history.csv"));
  expect(await status("tester_mining_top", { report_folder: "linked" })).toBe(400);
  expect(await status("read_tester_file", { path: "LINKED/OUT/settings_program.json" })).toBe(400);
  expect(existsSync(join(server.dir, "settings_program.json"))).toBe(true);
});

test("a candle folder that holds the settings is not served", async () => {
  server.services.settings.program.set({ tester_data_dir: server.dir });
  expect(await status("read_tester_file", { root: "data", path: "settings_program.json" })).toBe(409);
  server.services.settings.program.set({ tester_data_dir: "" });
});

test("send_tester_report_to_telegram sends the file itself, once in ten seconds", async () => {
  const send = (path) => status("send_tester_report_to_telegram", { path: `send/${path}`, caption: "a_b <c>" });
  putFile(server, "report/send/run.html", "<p>é</p>");
  putFile(server, "report/send/run.exe", "");
  truncateSync(putFile(server, "report/send/huge.csv", ""), 50 * 2 ** 20 + 1);
  expect(await send("run.html")).toBe(409);

  server.services.settings.program.set({ telegram: telegram.config });
  expect([await send("run.exe"), await send("huge.csv"), await send("run.html")]).toEqual([400, 413, 200]);
  await clock.advance(9999);
  expect(await send("run.html")).toBe(429);
  expect(telegram.messages).toMatchObject([
    { chatId: telegram.config.id_chat, text: "a_b <c>", file: { name: "run.html", content: Buffer.from("<p>é</p>") } },
  ]);
  await clock.advance(1);
  expect(await send("run.html")).toBe(200);
});

test("tester_publish posts the chosen files to publish_url", async () => {
  const forms: FormData[] = [];
  let answer = 200;
  const receiver = createServer(async (request, response) => {
    forms.push(await new Response(request, { headers: request.headers }).formData());
    response.writeHead(answer, { connection: "close" }).end();
  });
  await new Promise((resolve) => receiver.listen(0, "127.0.0.1", resolve));
  const contents = {
    "reports_history.csv": "a,b\n",
    "run_snapshot_n_1.json": "{}",
    "stress_test_n.html": "<p>",
    "n_run.html": "",
  };
  for (const [name, content] of Object.entries(contents)) putFile(server, `report/share/${name}`, content);

  const offered = await server.tool("tester_publish_files", { path: "share" });
  expect(offered.toSorted((a, b) => a.size - b.size)).toEqual([
    { name: "run_snapshot_n_1.json", size: 2, kind: "snapshot" },
    { name: "stress_test_n.html", size: 3, kind: "summary" },
    { name: "reports_history.csv", size: 4, kind: "history" },
  ]);

  const request = { path: "share", files: ["reports_history.csv"], agree: true, contact: "@me" };
  expect(await status("tester_publish", request)).toBe(409);
  server.services.settings.program.set({ publish_url: `http://127.0.0.1:${receiver.address().port}/in` });
  expect(await status("tester_publish", { ...request, agree: false })).toBe(400);
  expect(await status("tester_publish", { ...request, files: ["n_run.html"] })).toBe(400);
  expect(forms).toEqual([]);

  expect(await server.tool("tester_publish", request)).toEqual({ success: true, sent: ["reports_history.csv"] });
  const [file, ...others] = forms[0].getAll("files");
  expect([file.name, await file.text(), others, forms[0].get("contact")]).toEqual([
    "reports_history.csv",
    "a,b\n",
    [],
    "@me",
  ]);
  answer = 500;
  expect(await status("tester_publish", request)).toBe(502);
  await new Promise((resolve) => receiver.close(resolve));
  expect(await status("tester_publish", request)).toBe(502);
});
