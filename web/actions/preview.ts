import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { type ApiError, asApiError, preview } from "../api/client.ts";
import { queryClient } from "../api/queries.ts";
import type { JsonObject, Name, Text } from "../api/types.ts";
import { useSettled } from "../ui/inputs.tsx";

const REFRESH_MS = 2000;
/** Long enough that a click which was already on its way does not agree to something else. */
const REREAD_MS = 1500;

export interface LivePreview {
  /** It is about the present input, or the call has none to be about. */
  isCurrent: boolean;
  text?: Text | null;
  warnings?: readonly Text[];
  id?: string | null;
  error?: ApiError;
  /** What the call would do has changed since this input was first previewed. */
  hasChanged: boolean;
  hasJustChanged: boolean;
  reload(): void;
}

/** The server's own account of what a call would do, asked again as the input changes and as time passes. */
export function usePreview(operation: Name, input: JsonObject | undefined, isFrozen: boolean): LivePreview {
  const json = JSON.stringify(input) ?? "";
  const settled = useSettled(json);
  const query = useQuery(
    {
      queryKey: ["preview", operation, settled],
      queryFn: () => preview(operation, JSON.parse(settled)),
      enabled: settled !== "" && !isFrozen,
      refetchInterval: ({ state }) => !state.error && REFRESH_MS,
      placeholderData: keepPreviousData,
      gcTime: 0,
    },
    queryClient,
  );
  const isCurrent = json === "" || (json === settled && !query.isPending && !query.isPlaceholderData);
  const error = json !== "" && isCurrent && query.error ? asApiError(query.error) : undefined;
  const data = json === "" || error ? undefined : query.data;
  const id = isCurrent ? data?.preview_id : undefined;

  const first = useRef({ json, id });
  if (first.current.json !== json || !first.current.id) first.current = { json, id };
  const [readId, setReadId] = useState<typeof id>();
  useEffect(() => {
    const timer = setTimeout(setReadId, REREAD_MS, id);
    return () => clearTimeout(timer);
  }, [id]);
  const hasChanged = Boolean(id) && id !== first.current.id;

  return {
    ...{ isCurrent, text: data?.text, warnings: data?.warnings, id, error, hasChanged },
    hasJustChanged: hasChanged && readId !== id,
    reload: () => void (settled !== "" && query.refetch()),
  };
}
