import { testerAnalysisOperations } from "./tester-analysis.ts";
import { testerFileOperations } from "./tester-files.ts";
import { testerReportOperations } from "./tester-reports.ts";

export const testerResultsOperations = [
  ...testerFileOperations,
  ...testerReportOperations,
  ...testerAnalysisOperations,
] as const;
