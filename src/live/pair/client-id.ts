import type { Random } from "../../platform/random.ts";

const PREFIX = "brw";
const RANDOM_LENGTH = 16;
const OWN_ID = /^brw[0-9a-z]{16}([0-9a-z]{1,13})$/;

/** The slot of an order that a caller asked for. */
export const MANUAL_SLOT = "manual";

/**
 * A new id that every exchange accepts. It names its slot, so that an order can be recognised and put back in its place
 * even when the journal never heard of it.
 */
export function newClientId(slot: string, random: Random): string {
  let id = PREFIX;
  for (let place = 0; place < RANDOM_LENGTH; place++) id += Math.floor(random() * 36).toString(36);
  return id + slot.replaceAll("_", "0x");
}

/** The slot that one of burrow's ids names; undefined for a foreign id. */
export function slotOfClientId(clientId: string): string | undefined {
  return OWN_ID.exec(clientId)?.[1]?.replaceAll("0x", "_");
}
