import { randomBytes } from "node:crypto";
import { type Cancel, sleep } from "../platform/clock.ts";
import { AppError, messageOf } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import type { OpenQuestion, Telegram } from "../platform/telegram.ts";
import { type Approval, ApprovalStore, describeEnd, hasEnded } from "./approval-store.ts";
import type { AuditLog } from "./audit.ts";
import type { Caller } from "./caller.ts";
import { fingerprint } from "./digest.ts";
import type { StoredReply } from "./idempotency.ts";
import { maskArguments } from "./masking.ts";
import { callerOf, type Tokens } from "./tokens.ts";

type Parts = Pick<Platform, "database" | "clock" | "secrets" | "logs" | "changes"> & {
  telegram: Telegram;
  tokens: Tokens;
  audit: AuditLog;
};

export interface HeldCall {
  caller: Caller;
  operation: string;
  arguments: Record<string, unknown>;
}

/** The server's side of an approval. The CLI has none: it only records the decision, which the server then finds. */
export interface Runner {
  preview(call: HeldCall): Promise<{ basis: unknown }>;
  run(call: HeldCall): Promise<StoredReply>;
}

const LIFETIME_MS = 10 * 60_000;
const MAX_PENDING_PER_TOKEN = 50;
const SWEEP_MS = 500;
const STOP_GRACE_MS = 5000;
const INTERRUPTED = "burrow stopped while running this call, so it may or may not have acted. Check the state";

/** Calls that wait for the owner's yes. Each runs at most once, exactly as it was asked and previewed. */
export class Approvals {
  private readonly store: ApprovalStore;
  private readonly parts: Parts;
  private runner: Runner | undefined;
  /** Arguments that hold a secret are never written down, so such an approval does not outlive the process. */
  private readonly secretArguments = new Map<string, Record<string, unknown>>();
  private readonly questions = new Map<string, OpenQuestion>();
  private readonly running = new Set<Promise<void>>();
  private cancelSweep: Cancel | undefined;
  private started = false;

  constructor(parts: Parts) {
    this.parts = parts;
    this.store = new ApprovalStore(parts);
  }

  runWith(runner: Runner): void {
    this.runner = runner;
  }

  start(): void {
    this.started = true;
    const result = { status: 500, value: { success: false, error: INTERRUPTED } };
    for (const approval of this.store.open()) {
      if (approval.state === "running") this.store.move(approval.id, "running", "approved", { result });
      else if (approval.state === "pending" && !this.lapseOf(approval)) this.ask(approval);
    }
    this.sweep();
  }

  async stop(): Promise<void> {
    this.started = false;
    this.cancelSweep?.();
    // The bots' entries are withdrawn only after this, so a long call, such as an update, is not waited out.
    const allEnded = new AbortController();
    void Promise.all(this.running).then(() => allEnded.abort());
    await sleep(this.parts.clock, STOP_GRACE_MS, allEnded.signal);
    for (const question of this.questions.values()) question.close("burrow stopped before this was decided.");
    this.questions.clear();
  }

  /** Asking again for a call that is still pending gives the same approval, so an impatient agent cannot double it. */
  request(call: HeldCall, preview: { text: string; basis: unknown }): Approval {
    const { clock, secrets, logs } = this.parts;
    const { tokenId } = call.caller;
    if (tokenId === undefined) throw new Error("Only a scoped token can ask for approval");
    const basis = fingerprint(preview.basis);
    const own = this.open().filter((one) => one.tokenId === tokenId && one.state === "pending");
    const print = fingerprint([call.operation, call.arguments, basis]);
    const same = own.find((one) => fingerprint([one.operation, this.argumentsOf(one), one.basis]) === print);
    if (same) return same;
    if (own.length >= MAX_PENDING_PER_TOKEN) {
      throw new AppError(429, `${MAX_PENDING_PER_TOKEN} calls of this token await approval. Wait for the owner`);
    }

    const id = randomBytes(6).toString("hex");
    const shown = maskArguments(call.arguments, secrets);
    const masked = fingerprint(shown) !== fingerprint(call.arguments);
    const times = { createdMs: clock.now(), expiresMs: clock.now() + LIFETIME_MS };
    const text = secrets.scrub(preview.text);
    this.store.add({
      id,
      tokenId,
      operation: call.operation,
      arguments: shown,
      masked,
      preview: text,
      basis,
      ...times,
    });
    if (masked) this.secretArguments.set(id, call.arguments);
    const approval = this.store.get(id);
    logs.general.info(`The token "${approval.tokenName}" asks for approval ${id}: ${text}`);
    this.ask(approval);
    this.changed();
    return approval;
  }

  /** The approval as it stands now. */
  find(id: string, tokenId?: number): Approval {
    const approval = this.store.get(id, tokenId);
    return this.expireIfLapsed(approval) ? this.store.get(id) : approval;
  }

  /** Those that have not come to an end, oldest first. */
  open(): Approval[] {
    return this.store.open().filter((approval) => !this.expireIfLapsed(approval));
  }

  latestEnded(count: number): Approval[] {
    return this.store.latestEnded(count);
  }

  /** In the server, resolves once the call has run or turned out to be void. */
  async approve(id: string): Promise<Approval> {
    await this.carryOut(this.decide(id, "granted"));
    return this.store.get(id);
  }

  deny(id: string): Approval {
    return this.decide(id, "denied");
  }

  async wait(id: string, options: { tokenId?: number; timeoutMs: number; signal?: AbortSignal }): Promise<Approval> {
    const { clock, changes } = this.parts;
    const deadline = clock.now() + options.timeoutMs;
    for (;;) {
      const approval = this.find(id, options.tokenId);
      if (hasEnded(approval) || clock.now() >= deadline || options.signal?.aborted) return approval;
      const woken = new AbortController();
      const stopListening = changes.listen((topic) => topic === "approvals" && woken.abort());
      options.signal?.addEventListener("abort", () => woken.abort(), { signal: woken.signal });
      await sleep(clock, Math.min(SWEEP_MS, deadline - clock.now()), woken.signal);
      stopListening();
      woken.abort();
    }
  }

  private decide(id: string, state: "granted" | "denied"): Approval {
    const approval = this.find(id);
    if (!this.store.move(approval.id, "pending", state)) {
      const now = this.store.get(id);
      const fate = now.reason ? `void: ${now.reason}` : `already ${now.state === "denied" ? "denied" : "approved"}`;
      throw new AppError(409, `Approval ${approval.id} is ${fate}. Nothing more was done`);
    }
    this.changed();
    return this.store.get(id);
  }

  private async carryOut(approval: Approval): Promise<void> {
    const { runner } = this;
    const token = this.parts.tokens.byId(approval.tokenId);
    if (!runner || !token || !this.store.move(approval.id, "granted", "running")) return;
    const call = { caller: callerOf(token), operation: approval.operation, arguments: this.argumentsOf(approval) };
    const attempt = async (): Promise<void> => {
      const reason = await runner.preview(call).then(
        ({ basis }) => (fingerprint(basis) === approval.basis ? undefined : "settings that it previewed have changed"),
        (error: unknown) => `it no longer applies (${this.parts.secrets.scrub(messageOf(error))})`,
      );
      if (reason) this.store.move(approval.id, "running", "expired", { reason });
      else this.store.move(approval.id, "running", "approved", { result: await runner.run(call) });
      this.changed();
    };
    const work = attempt().catch((error) => this.parts.logs.general.error(`Approval ${approval.id} failed`, error));
    this.running.add(work);
    await work;
    this.running.delete(work);
  }

  private argumentsOf(approval: Approval): Record<string, unknown> {
    return this.secretArguments.get(approval.id) ?? approval.arguments;
  }

  private lapseOf(approval: Approval): string | undefined {
    if (approval.expiresMs <= this.parts.clock.now()) return "10 minutes have passed";
    if (this.parts.tokens.byId(approval.tokenId)?.state !== "active") return "its token has ended";
    const secretLost = this.runner && approval.masked && !this.secretArguments.has(approval.id);
    return secretLost ? "it held a secret, and burrow has restarted since" : undefined;
  }

  private expireIfLapsed(approval: Approval): boolean {
    const reason = hasEnded(approval) || approval.state === "running" ? undefined : this.lapseOf(approval);
    if (!reason || !this.store.move(approval.id, approval.state, "expired", { reason })) return false;
    this.changed();
    return true;
  }

  /** Runs while anything is open, to see time pass and to find what the CLI decided. */
  private sweep(): void {
    this.cancelSweep = undefined;
    try {
      for (const approval of this.open().filter(({ state }) => state === "granted")) {
        this.carryOut(approval).catch((error) => this.parts.logs.general.error("An approval was not run", error));
      }
      this.tidy();
    } catch (error) {
      this.parts.logs.general.error("Approvals could not be checked", error);
      this.sweepSoon();
    }
  }

  private changed(): void {
    this.tidy();
    this.parts.changes.announce("approvals");
  }

  private tidy(): void {
    for (const [id, question] of this.questions) {
      const approval = this.store.get(id);
      if (!hasEnded(approval)) continue;
      question.close(describeEnd(approval));
      this.questions.delete(id);
      this.secretArguments.delete(id);
      this.parts.changes.announce("approvals");
    }
    if (this.store.open().length > 0) this.sweepSoon();
  }

  private sweepSoon(): void {
    if (this.started) this.cancelSweep ??= this.parts.clock.after(SWEEP_MS, () => this.sweep());
  }

  private ask({ id, tokenName, operation, preview }: Approval): void {
    const onAnswer = (choice: "Approve" | "Deny", who: string): void => {
      const name = choice === "Approve" ? "approve_call" : "deny_call";
      const call = { operation: name, arguments: { approval_id: id, pressed_by: who }, via: "telegram" } as const;
      this.parts.audit
        .ofOwner(call, () => (choice === "Approve" ? this.approve(id) : this.deny(id)))
        .catch((error) => this.parts.logs.general.warn(`The answer to approval ${id} was not taken`, error));
    };
    const question = this.parts.telegram.ask({
      text: `"${tokenName}" asks to run ${operation}:\n${preview}\n\nApproval ${id}, void after 10 minutes.`,
      choices: ["Approve", "Deny"] as const,
      onAnswer,
    });
    this.questions.set(id, question);
  }
}
