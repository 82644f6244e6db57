/** As against a page that sums up a mining, a stress run or a comparison. */
export function isReportOfOneRun(path: string): boolean {
  return /_run_\d+_of_\d+_[^/]*$/.test(path);
}
