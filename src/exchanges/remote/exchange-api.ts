import type { Exchange } from "ccxt";
import type { Platform } from "../../platform/platform.ts";
import { EXCHANGE_NAMES } from "../names.ts";
import { ExchangeError } from "../port.ts";
import { createCcxt, type Keys, type Site } from "../wire/ccxt.ts";
import { Listings } from "../wire/listings.ts";
import type { Priority, RateBudget } from "../wire/rate-budget.ts";
import { Rest } from "../wire/rest.ts";
import { ServerTime } from "../wire/server-time.ts";
import { DIALECTS } from "./dialects.ts";

export type ApiParts = Pick<Platform, "clock" | "secrets"> & { budget: RateBudget };

/** What everything that talks to one exchange at one address shares: the rate budget, the time and the pairs. */
export class ExchangeApi {
  readonly name: string;
  readonly site: Site;
  readonly parts: ApiParts;
  readonly time: ServerTime;
  readonly listings: Listings;
  /** Without keys. */
  readonly rest: Rest;

  static async open(site: Site, parts: ApiParts): Promise<ExchangeApi> {
    return new ExchangeApi(site, parts, await createCcxt(site), await createCcxt(site));
  }

  private constructor(site: Site, parts: ApiParts, forReads: Exchange, forTime: Exchange) {
    this.name = EXCHANGE_NAMES[site.exchange];
    this.site = site;
    this.parts = parts;
    this.time = new ServerTime(parts.clock, async () => {
      const timeMs = await forTime.fetchTime();
      if (!timeMs) throw new ExchangeError("unavailable", `${this.name} did not tell its time`);
      return timeMs;
    });
    // Exits wait for the time, so it shares their priority.
    this.wrap(forTime, "exit");
    this.rest = this.wrap(forReads, "read");
    this.listings = new Listings(this.name, forReads, [site.settlement]);
  }

  async client(priority: Priority, keys?: Keys): Promise<Rest> {
    return this.wrap(await createCcxt(this.site, keys), priority);
  }

  private wrap(exchange: Exchange, priority: Priority): Rest {
    const { name, time, site } = this;
    const { budget, secrets } = this.parts;
    const dialect = DIALECTS[site.exchange];
    return new Rest({ name, exchange, budget, time, secrets, dialect, priority });
  }
}
