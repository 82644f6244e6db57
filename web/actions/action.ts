import { type ApiError, asApiError, call, type Guards, HELD_FOR_APPROVAL, routeOf } from "../api/client.ts";
import { reloadQueries } from "../api/queries.ts";
import type { Input, Name, Output, Text } from "../api/types.ts";
import { Store } from "../store.ts";
import { t } from "../text/language.ts";
import { word } from "../text/word.ts";
import type { IconName } from "../ui/icon.tsx";
import type { Choice } from "../ui/inputs.tsx";
import { toast, toastFailure } from "../ui/toasts.tsx";

/** One thing to ask before an action. Every answer is text: `CHECKED` for a ticked box, and a number as JSON writes it. */
export interface Question {
  label: string;
  hint?: string;
  initial?: string;
  kind?: "number" | "date" | "check" | "long" | "json-files";
  choices?: readonly Choice[];
  suggestions?: readonly string[];
  optional?: boolean;
}

export const CHECKED = "yes";

/** A call that the user can make, with what they are told and asked first. */
export interface Action<N extends Name = Name, Key extends string = string> {
  operation: N;
  /** On its button. */
  label: string;
  icon?: IconName;
  /** What it acts on, by name. */
  subject?: string;
  /** What will happen. An action with this or with questions waits for a yes, as every destructive one does. */
  explain?: string;
  /** Whose mode to show, when the input names no account. */
  account?: string;
  /** It acts on all accounts, so each one's mode is shown. */
  onEveryAccount?: boolean;
  /** Done twice it does twice as much, so it is not sent again after a failure that leaves its outcome open. */
  addsUp?: boolean;
  /** It ends or removes something, so its button is red. */
  danger?: boolean;
  questions?: Record<Key, Question>;
  input(answers: Record<Key, string>): Input<N>;
  /** What to say once it has worked. */
  done?: string;
  /** What else to tell of the reply. It stays until it has been read. */
  details?(reply: Output<N>): Text[];
  after?(reply: Output<N>, answers: Record<Key, string>): void;
  /** Shows a refusal in place of the dialog. */
  refused?(error: ApiError): void;
}

/** Checks an action against its operation's types, then lets it stand in a list with others. */
export function action<N extends Name, Key extends string = never>(declared: Action<N, Key>): Action {
  return declared as unknown as Action;
}

export const titleOf = ({ label, subject }: Action): string => (subject ? `${label}: ${subject}` : label);

export const askedAction = new Store<Action | undefined>(undefined);

function warningsIn(reply: unknown): string[] {
  const { warnings } = reply as { warnings?: Text[] | Record<string, Text[]> | null };
  if (Array.isArray(warnings)) return warnings.map(word);
  return Object.entries(warnings ?? {}).flatMap(([name, lines]) => lines.map((line) => `${name}: ${word(line)}`));
}

/** Makes the call and tells its outcome. A refusal is thrown, for the caller to show. */
export async function perform(action: Action, answers: Record<string, string>, guards?: Guards): Promise<void> {
  try {
    const reply = await call(action.operation, action.input(answers), guards);
    const warnings = warningsIn(reply);
    const title = action.done ?? t("Done");
    if (warnings.length > 0) toast("warning", title, warnings);
    else if (action.details) toast("info", title, action.details(reply));
    else if (routeOf(action.operation).effect !== "read") toast("good", title);
    action.after?.(reply, answers);
  } catch (cause) {
    const error = asApiError(cause);
    if (error.status !== HELD_FOR_APPROVAL) throw error;
    toast("info", error.message);
  } finally {
    // Once the page has followed the reply, so that what was renamed or deleted is not asked for again.
    setTimeout(reloadQueries);
  }
}

export async function start(action: Action): Promise<void> {
  if (action.explain || action.questions || routeOf(action.operation).effect === "destructive") askedAction.set(action);
  else await perform(action, {}).catch(action.refused ?? toastFailure);
}
