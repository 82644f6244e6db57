import type { Text } from "./messages.ts";

/** What a call would do. A yes to it holds while `basis` is the same, and no stake is new or larger. */
export interface Preview {
  text: Text;
  warnings?: readonly Text[];
  /** The settings behind the text. */
  basis: unknown;
  stakes?: Stakes;
}

/** How much the call would do of each kind of thing, such as coins of one long closed. Prices are no part of it. */
export type Stakes = Record<string, number>;
