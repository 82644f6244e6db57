import type { Message } from "../platform/messages.ts";
import type { Preview, Stakes } from "../platform/preview.ts";
import { type Caller, identityOf } from "./caller.ts";
import { fingerprint } from "./digest.ts";
import { say } from "./messages.ts";

/** What a person agreed to when they said yes to a preview. */
export interface Consent {
  /** A fingerprint of the preview's basis. */
  basis: string;
  stakes: Stakes;
}

const MAX_PREVIEWS_KEPT = 1000;

export const consentTo = ({ basis, stakes = {} }: Preview): Consent => ({ basis: fingerprint(basis), stakes });

/** Why a yes does not cover what the call would do now; undefined when it does. */
export function departureFrom(given: Consent, now: Preview): Message | undefined {
  const stakes = Object.entries(now.stakes ?? {});
  if (stakes.some(([kind]) => !Object.hasOwn(given.stakes, kind))) return say.effect_differs();
  if (stakes.some(([kind, amount]) => amount > (given.stakes[kind] ?? 0))) return say.effect_grew();
  return fingerprint(now.basis) === given.basis ? undefined : say.settings_changed();
}

/** The latest previews that callers were shown, so that a call can name the one that was agreed to. */
export class ShownPreviews {
  private readonly consents = new Map<string, { identity: string; consent: Consent }>();

  /** The id stays the same for as long as the call would do the same. */
  add(caller: Caller, call: unknown, preview: Preview): string {
    const shown = { identity: fingerprint([identityOf(caller), call]), consent: consentTo(preview) };
    const id = fingerprint(shown).slice(0, 24);
    this.consents.delete(id);
    this.consents.set(id, shown);
    const [oldest] = this.consents.keys();
    if (oldest && this.consents.size > MAX_PREVIEWS_KEPT) this.consents.delete(oldest);
    return id;
  }

  /** As `departureFrom`. Another caller's preview, or another call's, covers nothing. */
  departure(id: string, caller: Caller, call: unknown, now: Preview): Message | undefined {
    const shown = this.consents.get(id);
    const isOwn = shown?.identity === fingerprint([identityOf(caller), call]);
    return shown && isOwn ? departureFrom(shown.consent, now) : say.preview_unknown();
  }
}
