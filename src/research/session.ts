import { AppError, messageOf } from "../platform/errors.ts";
import { isLarge, jsonTexts, type Packed, unpack } from "../platform/json-pieces.ts";
import { JsonArgument, Link } from "../platform/link.ts";
import type { Text } from "../platform/messages.ts";
import { mapPaced, pacer } from "../platform/pace.ts";
import type { Secrets } from "../platform/secrets.ts";
import { researchText } from "./messages.ts";
import type { Launched, ServerSide, Setup } from "./protocol.ts";

/** The bots stop after research, so one that does not answer is not waited for. */
const CLOSE_WITHIN_MS = 5000;

/** What a call fails with when the process dies under it. */
export class Died extends AppError {
  constructor(how: Text) {
    super(503, researchText.research_died({ how }));
  }
}

async function inPiecesIfLarge(value: unknown): Promise<unknown> {
  if (value instanceof AbortSignal || !isLarge(value)) return value;
  return new JsonArgument(await mapPaced(jsonTexts(value), pacer(), (text) => text));
}

/** The server's side of one research process, from its start to its end. */
export class Session {
  readonly pid: number | undefined;
  /** Resolves with how it died, or with nothing when it was closed. */
  readonly ended: Promise<Text | undefined>;
  /** Whether it has been told to end, and so takes no more calls. */
  isClosing = false;
  private readonly launched: Launched;
  private readonly link: Link;
  private readonly secrets: Secrets;
  private readonly opened: Promise<unknown>;
  private sentSecrets = 0;
  private sentProgram: Setup["lastProgram"];
  private openingFault: Text | undefined;

  constructor(launched: Launched, server: ServerSide, setup: Setup, secrets: Secrets) {
    this.pid = launched.pid;
    this.launched = launched;
    this.secrets = secrets;
    this.sentProgram = setup.lastProgram;
    this.link = new Link(launched.port, server);
    this.ended = launched.ended.then((how) => {
      this.link.close(this.isClosing ? new AppError(503, researchText.research_stopping()) : new Died(how));
      return this.isClosing ? this.openingFault : how;
    });
    this.sendSecrets();
    this.opened = this.link.call(["open"], [setup]);
    this.opened.catch((error: unknown) => {
      if (error instanceof Died || this.isClosing) return;
      this.openingFault = researchText.research_not_started({ cause: messageOf(error) });
      void this.close();
    });
  }

  async call(path: string[], given: unknown[]): Promise<unknown> {
    await this.opened;
    // A comparison holds typed arrays, and brings its long part as text already.
    const sent = path[0] === "comparisons" ? given : await Promise.all(given.map(inPiecesIfLarge));
    this.sendSecrets();
    const packed = (await this.link.call(path, sent)) as Packed | undefined;
    return packed === undefined ? undefined : unpack(packed, pacer());
  }

  /** Research reads the file itself, but a change would be lost on it if the file broke before its next look. */
  noteProgram(program: Setup["lastProgram"]): void {
    if (!program || program === this.sentProgram) return;
    this.sentProgram = program;
    this.opened.then(() => this.link.call(["program", "fallBackOn"], [program])).catch(() => {});
  }

  /** Jobs that are under way keep their rows, and go on in the next process. */
  async close(): Promise<void> {
    if (!this.isClosing) {
      this.isClosing = true;
      const timer = setTimeout(() => this.launched.kill(), CLOSE_WITHIN_MS);
      // A process that fails to close is killed, which its jobs survive.
      await this.link.call(["close"], []).catch(() => {});
      clearTimeout(timer);
      this.launched.kill();
    }
    await this.ended;
  }

  /** Research refuses scripts that hold a secret, and keeps secrets out of what it stores. */
  private sendSecrets(): void {
    const fresh = this.secrets.known.slice(this.sentSecrets);
    this.sentSecrets += fresh.length;
    if (fresh.length > 0) this.link.call(["addSecrets"], [fresh]).catch(() => {});
  }
}
