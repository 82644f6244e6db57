import { setMaxListeners } from "node:events";
import type { HeldCall } from "../../access/approvals.ts";
import type { AuditedCall } from "../../access/audit.ts";
import { type Caller, identityOf } from "../../access/caller.ts";
import { pacedFingerprint } from "../../access/digest.ts";
import { say } from "../../access/messages.ts";
import { AppError } from "../../platform/errors.ts";
import { mapPieces } from "../../platform/json-pieces.ts";
import { distinct, type Text } from "../../platform/messages.ts";
import { callPacer, type Pace, pacer } from "../../platform/pace.ts";
import type { Preview } from "../../platform/preview.ts";
import { LIMITS } from "../limits.ts";
import type { Context, Operation } from "../operation.ts";
import type { Services } from "../services.ts";
import { type Arguments, acceptablePart, auditedPart, normalizeArguments, validateArguments } from "./input.ts";
import { accountsTouched, checkAccounts, isHeldForApproval, refusalOf } from "./permission.ts";
import { takeReason } from "./reason.ts";
import { failureReply, inEnglish, outcomeOf, type Reply, scrubInSlices } from "./reply.ts";

export interface Given {
  arguments: Arguments;
  idempotencyKey?: string;
  /** The preview that the caller agreed to. The call is refused if it would now do something else, or more. */
  previewId?: string;
}

export interface ShownPreview {
  text: Text | null;
  warnings: readonly Text[];
  preview_id: string | null;
}

export interface Call {
  operation: Operation;
  caller: Caller;
  via: "rest" | "mcp" | "telegram";
  signal: AbortSignal;
  /** The caller words messages itself, so each comes as its code, values and text. */
  coded?: boolean;
  /** A function, so that input which cannot be read is still refused for its scope first, and audited. */
  read(): Promise<Given>;
  /** From `paceOf`. A door that has more to do with the reply goes on with it. */
  pace: Pace;
}

/** One caller's calls of one operation wait in one queue. */
export function paceOf(caller: Caller, { name, urgent }: Pick<Operation, "name" | "urgent">): Pace {
  return callPacer(`${identityOf(caller)} ${name}`, urgent);
}

/** Sees each handler's result, and throws to fail the call. Tests hold replies to their schemas with it. */
export type ReplyCheck = (operation: Operation, value: unknown) => void;

const REFUSALS = [403, 413, 429];

/** The one path that every call takes: scope, input, idempotency, accounts, approval, handler, audit, scrubbing. */
export class Dispatcher {
  /** Set once the server listens, before the first call. */
  port = 0;
  private readonly services: Services;
  private readonly operations: readonly Operation[];
  private readonly checkReply: ReplyCheck | undefined;
  private readonly underWay = new Map<string, Set<Promise<Reply>>>();
  private readonly stopping = new AbortController();

  constructor(services: Services, operations: readonly Operation[], checkReply?: ReplyCheck) {
    this.services = services;
    this.operations = operations;
    this.checkReply = checkReply;
    setMaxListeners(0, this.stopping.signal);
    services.access.approvals.runWith({
      preview: (held) => this.previewHeld(held),
      run: (held) => this.runHeld(held),
    });
  }

  /** Never throws: a failure is a reply too. */
  async call(call: Call): Promise<Reply> {
    const identity = identityOf(call.caller);
    const underWay = this.underWay.get(identity) ?? new Set();
    this.underWay.set(identity, underWay);
    if (underWay.size >= LIMITS.concurrentCalls) return this.tooMany(call);

    const ended = new AbortController();
    const end = (): void => ended.abort();
    const causes = [call.signal, this.stopping.signal];
    for (const cause of causes) cause.aborted ? end() : cause.addEventListener("abort", end);
    const answer = this.answer({ ...call, signal: ended.signal });
    underWay.add(answer);
    try {
      const reply = await answer;
      return call.coded ? reply : { ...reply, value: await mapPieces(reply.value, call.pace, inEnglish) };
    } finally {
      underWay.delete(answer);
      for (const cause of causes) cause.removeEventListener("abort", end);
    }
  }

  /** What a call would do, in an approver's words, after the same checks and without running it. Throws as it would. */
  async preview({ operation, caller, via, signal, read, pace }: Call): Promise<ShownPreview> {
    const refusal = refusalOf(operation, caller);
    if (refusal) throw new AppError(403, refusal);
    const context: Context = { ...this.services, caller, via, signal, pace, port: this.port };
    await pace();
    const { rest } = takeReason(operation, (await read()).arguments, this.services.secrets);
    const input = validateArguments(operation, await normalizeArguments(operation, rest, pace));
    checkAccounts(caller, accountsTouched(operation, input, context));
    await pace();
    const preview = await operation.preview?.(input, context);
    if (!preview) return { text: null, warnings: [], preview_id: null };
    await pace();
    const { access, secrets } = this.services;
    const preview_id = access.previews.add(caller, [operation.name, input], preview);
    const value = { text: preview.text, warnings: distinct(preview.warnings ?? []), preview_id };
    return (await scrubInSlices({ status: 200, value }, secrets, pace)).value as ShownPreview;
  }

  /** Ends every wait, and resolves once the calls under way have their replies. */
  async drain(): Promise<void> {
    this.stopping.abort();
    await Promise.all([...this.underWay.values()].flatMap((calls) => [...calls]));
  }

  private async answer({ operation, caller, via, signal, read, pace }: Call): Promise<Reply> {
    const { access, logs, secrets } = this.services;
    const context: Context = { ...this.services, caller, via, signal, pace, port: this.port };
    const failure = (error: unknown): Reply => failureReply(error, logs.general);
    const audited: AuditedCall = { caller, via, operation: operation.name, scope: operation.scope, arguments: {} };
    const isAction = operation.effect !== "read";
    let normalized: Arguments = {};
    let previewId: string | undefined;
    let recorded = false;

    const run = async (input: Arguments): Promise<Reply> => {
      audited.accounts = accountsTouched(operation, input, context);
      checkAccounts(caller, audited.accounts);
      if (!isAction) return this.handle(operation, input, context);
      recorded = true;
      const held = caller.needsApproval && isHeldForApproval(operation);
      return this.audit({ ...audited, arguments: auditedPart(operation, normalized) }, async () => {
        if (previewId) await this.checkAgainstPreview(previewId, operation, input, context);
        return held ? this.hold(operation, normalized, context) : this.handle(operation, input, context);
      });
    };
    const attempt = async (): Promise<Reply> => {
      const refusal = refusalOf(operation, caller);
      let key: string | undefined;
      try {
        await pace();
        const given = await read();
        key = given.idempotencyKey;
        previewId = given.previewId;
        const { reason, rest } = takeReason(operation, given.arguments, secrets);
        context.reason = reason;
        audited.reason = reason;
        normalized = await normalizeArguments(operation, rest, pace);
      } catch (error) {
        if (!refusal) throw error;
      }
      if (refusal) throw new AppError(403, refusal);
      const input = validateArguments(operation, normalized);
      await pace();
      if (!isAction || !key) return run(input);
      // Before the accounts are looked up, since the first call may have deleted what names them.
      const keyed = { caller, key, print: await pacedFingerprint([operation.name, normalized], pace) };
      audited.arguments = { idempotency_key: key };
      const first = (): Promise<Reply> => run(input).catch(failure);
      return access.idempotency.once(keyed, first, (reply) => this.storable(operation, reply, pace));
    };

    const reply = await attempt().catch(failure);
    if (!recorded && (isAction || REFUSALS.includes(reply.status))) {
      const shown = { ...auditedPart(operation, acceptablePart(operation, normalized)), ...audited.arguments };
      access.audit.record({ ...audited, arguments: shown }, outcomeOf(reply));
    }
    return operation.revealsSecret && reply.status === 200 ? reply : scrubInSlices(reply, secrets, pace);
  }

  private async audit(call: AuditedCall, work: () => Promise<Reply>): Promise<Reply> {
    const finish = this.services.access.audit.begin(call);
    const reply = await work().catch((error: unknown) => failureReply(error, this.services.logs.general));
    finish(outcomeOf(reply));
    return reply;
  }

  private async handle(operation: Operation, input: Arguments, context: Context): Promise<Reply> {
    const value = await operation.handler(input, context);
    if (value instanceof Response) return { status: value.status, value };
    this.checkReply?.(operation, inEnglish(value));
    return { status: 200, value };
  }

  private async checkAgainstPreview(
    id: string,
    operation: Operation,
    input: Arguments,
    context: Context,
  ): Promise<void> {
    const now = await operation.preview?.(input, context);
    const reason = now && this.services.access.previews.departure(id, context.caller, [operation.name, input], now);
    if (reason) throw new AppError(409, say.preview_outdated({ reason }));
  }

  private async storable(operation: Operation, reply: Reply, pace: Pace): Promise<Reply> {
    if (!operation.revealsSecret || reply.status !== 200) return scrubInSlices(reply, this.services.secrets, pace);
    const error = "This call has already run, and its secret was shown then and not kept. Make a new one if it is lost";
    return { status: 409, value: { success: false, error } };
  }

  private async hold(operation: Operation, given: Arguments, context: Context): Promise<Reply> {
    const held = { caller: context.caller, operation: operation.name, arguments: given, reason: context.reason };
    const preview = await this.previewHeld(held);
    await context.pace();
    const approval = this.services.access.approvals.request(held, preview);
    const note = "Nothing was done yet: the owner must approve. Do not repeat the call; follow it with wait_approval";
    return {
      status: 202,
      value: { success: false, pending: true, approval_id: approval.id, preview: approval.preview, note },
    };
  }

  private async previewHeld(held: HeldCall): Promise<Preview> {
    const { operation, input, context } = this.revive(held);
    checkAccounts(held.caller, accountsTouched(operation, input, context));
    if (!operation.preview) throw new Error(`${operation.name} has no preview to approve`);
    return operation.preview(input, context);
  }

  private async runHeld(held: HeldCall): Promise<Reply> {
    const { operation, input, context } = this.revive(held);
    const accounts = accountsTouched(operation, input, context);
    const audited: AuditedCall = { ...held, accounts, scope: operation.scope, via: "approval" };
    const reply = await this.audit(audited, () => this.handle(operation, input, context));
    return this.storable(operation, reply, context.pace);
  }

  private revive(held: HeldCall): { operation: Operation; input: Arguments; context: Context } {
    const operation = this.operations.find(({ name }) => name === held.operation);
    if (!operation) throw new AppError(404, `This version of burrow has no ${held.operation}`);
    const { signal } = this.stopping;
    const { caller, reason } = held;
    const context: Context = { ...this.services, caller, reason, via: "rest", signal, pace: pacer(), port: this.port };
    return { operation, input: validateArguments(operation, held.arguments), context };
  }

  private tooMany({ operation, caller, via }: Call): Reply {
    const error = `${LIMITS.concurrentCalls} calls are under way already. Wait for some to end`;
    this.services.access.audit.record(
      { caller, via, operation: operation.name, arguments: {} },
      { status: 429, error },
    );
    return { status: 429, value: { success: false, error } };
  }
}
