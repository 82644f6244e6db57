import type { Cancel } from "../../platform/clock.ts";
import { AppError } from "../../platform/errors.ts";
import type { Input } from "../engine/events.ts";
import type { OpenConnection } from "./connections.ts";

/** Holds an account's one connection: it is opened when first needed, and anew after its settings have changed. */
export class ConnectionHolder {
  current: OpenConnection | undefined;
  private readonly open: () => Promise<OpenConnection>;
  private readonly send: (input: Input) => void;
  private opening: Promise<OpenConnection> | undefined;
  private closing: Promise<unknown> = Promise.resolve();
  private unwatch: Cancel | undefined;

  constructor(open: () => Promise<OpenConnection>, send: (input: Input) => void) {
    this.open = open;
    this.send = send;
  }

  connect(): Promise<OpenConnection> {
    if (this.opening) return this.opening;
    const opening = this.closing.then(this.open).then(async (connection) => {
      if (this.opening === opening) return this.use(connection);
      await connection.close();
      throw new AppError(503, "The account is reconnecting. Try again in a moment");
    });
    this.opening = opening;
    opening.catch(() => {
      if (this.opening === opening) this.opening = undefined;
    });
    return opening;
  }

  /** Rejects when the connection did not close cleanly. */
  async disconnect(): Promise<void> {
    const { current, opening } = this;
    this.unwatch?.();
    this.current = this.opening = undefined;
    if (current) this.send({ type: "connection", connection: undefined });
    const closed = current?.close();
    this.closing = Promise.allSettled([closed, opening]);
    await closed;
  }

  private use(connection: OpenConnection): OpenConnection {
    const { account } = connection;
    const amends = (["limit", "stop"] as const).filter((type) => account.canAmend(type));
    this.current = connection;
    this.send({ type: "connection", connection: { capabilities: account.capabilities, amends } });
    this.unwatch = account.watch((event) => this.send({ type: "streamed", event }));
    return connection;
  }
}
