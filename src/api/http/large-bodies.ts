import { LIMITS } from "../limits.ts";

/** By then a call has parsed its body and handed it on. One that only waits, or is sent slowly, must not stop others. */
const HELD_MS = 30_000;

/**
 * A body takes about ten times its size while it is parsed and checked, so only so many bytes of large ones are worked
 * on at once. The others wait unread, in the order in which they came.
 */
export class LargeBodies {
  private freeBytes: number = LIMITS.bodyBytes;
  private readonly waiting: { bytes: number; start(): void }[] = [];

  /** Resolves once there is room, which is taken until `answered`. */
  async admit(bytes: number, answered: Promise<unknown>): Promise<void> {
    await new Promise<void>((start) => {
      this.waiting.push({ bytes, start });
      this.advance();
    });
    let timer: NodeJS.Timeout | undefined;
    const lapsed = new Promise((resolve) => (timer = setTimeout(resolve, HELD_MS).unref()));
    void Promise.race([answered, lapsed]).then(() => {
      clearTimeout(timer);
      this.freeBytes += bytes;
      this.advance();
    });
  }

  private advance(): void {
    for (let next = this.waiting[0]; next && next.bytes <= this.freeBytes; next = this.waiting[0]) {
      this.waiting.shift();
      this.freeBytes -= next.bytes;
      next.start();
    }
  }
}
