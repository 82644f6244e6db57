import { existsSync, readFileSync, statSync } from "node:fs";
import { AppError } from "../../../platform/errors.ts";
import type { Report } from "../../../reports/schema.ts";
import { testerText } from "../../messages.ts";

/** A report's `.json` or `.html`: where it is, and what the caller called it. */
export interface ReportPath {
  json: string;
  html: string;
  shown: string;
}

/** A million trades, which is more than any run makes. */
const MAX_REPORT_BYTES = 128 * 2 ** 20;
const EMBEDDED_REPORT = /<script type="application\/json" data-kind="report">([^<]*)</;

function parse(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

function isReport(value: unknown): value is Report {
  return value instanceof Object && "v" in value && "created_utc" in value;
}

/** The JSON report, or else the part of it that the HTML report carries. */
export function loadReport({ json, html, shown }: ReportPath): Report {
  const name = JSON.stringify(shown);
  const path = [json, html].find((candidate) => existsSync(candidate) && statSync(candidate).isFile());
  if (!path) throw new AppError(404, testerText.no_report({ name: shown }));
  if (statSync(path).size > MAX_REPORT_BYTES) {
    throw new AppError(413, testerText.report_too_large({ name: shown }));
  }
  const text = readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  const report = parse(path === json ? text : EMBEDDED_REPORT.exec(text)?.[1]);
  if (!isReport(report)) {
    throw new AppError(400, testerText.not_a_run_report({ name: shown }));
  }
  if (report.v !== 1) throw new AppError(409, testerText.newer_report({ name }));
  return report;
}
