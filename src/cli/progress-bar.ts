import type { WriteStream } from "node:tty";

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\u001b[2K";

/** Redraws one line on a terminal. Into a file or a pipe it writes a line for each tenth of the way. */
export class ProgressBar {
  private readonly stream: WriteStream;
  private shownTenths = -1;

  constructor(stream: WriteStream) {
    this.stream = stream;
  }

  show(done: number, total: number, note: string): void {
    const share = total > 0 ? done / total : 0;
    const bar = "#".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
    const line = `[${bar}] ${String(Math.floor(share * 100)).padStart(3)}% ${done}/${total} ${note}`;
    const tenths = Math.floor(share * 10);
    if (this.stream.isTTY) this.stream.write(CLEAR_LINE + line.slice(0, (this.stream.columns || 80) - 1));
    else if (tenths !== this.shownTenths) this.stream.write(`${line}\n`);
    this.shownTenths = tenths;
  }

  end(): void {
    if (this.stream.isTTY) this.stream.write(CLEAR_LINE);
    this.shownTenths = -1;
  }
}
