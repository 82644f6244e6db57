import { Store } from "../store.ts";
import { hearTopics, reloadQueries } from "./queries.ts";

const RETRY_MS = 2000;
/** The server speaks at least every 15 s, so a longer silence is a dead link. */
const SILENCE_MS = 40_000;

/** When the link to the server broke; undefined while it holds. */
export const disconnectedAt = new Store<number | undefined>(undefined);

/** Listens for what has changed, until the returned function is called. `onBreak` may find that the login has ended. */
export function followChanges(onBreak: () => void): () => void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  let hasMissed = false;

  function close(): void {
    clearTimeout(timer);
    stream?.close();
  }

  function retry(): void {
    close();
    hasMissed = true;
    disconnectedAt.set(disconnectedAt.get() ?? Date.now());
    onBreak();
    timer = window.setTimeout(open, RETRY_MS);
  }

  function open(): void {
    close();
    // A browser has six connections to a host, so a hidden tab gives its own up.
    hasMissed ||= document.hidden;
    if (document.hidden) return;
    stream = new EventSource("/api/events");
    timer = window.setTimeout(retry, SILENCE_MS);
    stream.onerror = retry;
    stream.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = window.setTimeout(retry, SILENCE_MS);
      disconnectedAt.set(undefined);
      if (hasMissed) reloadQueries();
      else hearTopics(JSON.parse(data));
      hasMissed = false;
    };
  }

  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    document.removeEventListener("visibilitychange", open);
    close();
    disconnectedAt.set(undefined);
  };
}
