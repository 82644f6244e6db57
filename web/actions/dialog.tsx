import { type ReactElement, useEffect, useId, useRef, useState } from "react";
import { type ApiError, asApiError, NO_ANSWER, preview, routeOf } from "../api/client.ts";
import { useQuery } from "../api/queries.ts";
import type { Balance, JsonObject } from "../api/types.ts";
import { useStore } from "../store.ts";
import { firstFew } from "../text/format.ts";
import { t } from "../text/language.ts";
import { Button } from "../ui/button.tsx";
import { Form } from "../ui/inputs.tsx";
import { GeneratedMark, MODE_ORDER, ModeBadge } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { type Action, askedAction, perform, titleOf } from "./action.ts";
import { initialAnswers, QuestionField, readAnswers } from "./questions.tsx";

const TYPING_PAUSE_MS = 250;

export function ActionHost(): ReactElement | undefined {
  const action = useStore(askedAction);
  return action && <ActionDialog key={action.operation} action={action} />;
}

interface Foreseen {
  /** The input that it is about, as JSON. */
  json: string;
  text?: string | null;
  error?: ApiError;
}

/** The server's own account of what the call would do, asked again as the answers change. */
function useForesight(action: Action, json: string | undefined): Foreseen | undefined {
  const [foreseen, setForeseen] = useState<Foreseen>();
  useEffect(() => {
    if (json === undefined) return;
    let isWanted = true;
    async function ask(json: string): Promise<void> {
      const outcome = await preview(action.operation, JSON.parse(json)).then(
        (text) => ({ text }),
        (error) => ({ error: asApiError(error) }),
      );
      if (isWanted) setForeseen({ json, ...outcome });
    }
    const timer = setTimeout(ask, action.questions ? TYPING_PAUSE_MS : 0, json);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [action, json]);
  return json === undefined ? undefined : foreseen;
}

const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The exchange, or whatever else stands behind burrow, failed. The call may or may not have acted there. */
const isUnsettled = ({ status }: ApiError): boolean => status >= 502;

function Modes({ accounts }: { accounts: Balance[] }): ReactElement[] {
  return MODE_ORDER.flatMap((mode) => {
    const alike = accounts.filter((one) => one.mode === mode);
    if (alike.length === 0) return [];
    return (
      <p key={mode} className="row">
        <ModeBadge mode={mode} />
        {firstFew(alike.map(({ account }) => account))}
        <span className="muted">{mode === "live" ? t("Real money") : t("No real money")}</span>
        <GeneratedMark when={alike.every((one) => one.generated_prices)} />
      </p>
    );
  });
}

function ActionDialog({ action }: { action: Action }): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [typed, setTyped] = useState(() => initialAnswers(action.questions));
  const [failure, setFailure] = useState<ApiError>();
  const [isBusy, setIsBusy] = useState(false);
  const key = useRef(newKey());

  const isDestructive = routeOf(action.operation).effect === "destructive";
  const answers = readAnswers(action.questions, typed);
  const input: JsonObject | undefined = isDestructive && answers ? action.input(answers) : undefined;
  const json = JSON.stringify(input) as string | undefined;
  const foreseen = useForesight(action, json);
  const isForeseen = json === undefined || foreseen?.json === json;
  const accounts = (useQuery("get_balances", {}).data ?? []).filter(
    ({ account }) => action.onEveryAccount || account === (input?.account ?? action.account),
  );
  const error = failure ?? foreseen?.error;
  // An editor shows a refusal at its fields, so its dialog opens only once the values are known to be good.
  const isShown = !action.refused || (isForeseen && !error);

  useEffect(() => {
    if (isShown) dialog.current?.showModal();
    if (!error || !action.refused) return;
    askedAction.set(undefined);
    action.refused(error);
  }, [isShown, error, action]);

  async function submit(): Promise<void> {
    if (isBusy || !isForeseen || !answers) return;
    setIsBusy(true);
    try {
      await perform(action, answers, isDestructive ? key.current : undefined);
      dialog.current?.close();
    } catch (cause) {
      const refusal = asApiError(cause);
      // The same key gets the first call's outcome and does nothing again; only a new one is a new try.
      const keepsKey = refusal.status === NO_ANSWER || (action.addsUp && isUnsettled(refusal));
      if (!keepsKey) key.current = newKey();
      setFailure(refusal);
    }
    setIsBusy(false);
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      className={accounts.some(({ mode }) => mode === "live") ? "live" : undefined}
      onClose={() => askedAction.set(undefined)}
      onCancel={(event) => isBusy && event.preventDefault()}
    >
      <Form className="stack" onSubmit={submit}>
        <h2 id={titleId}>{titleOf(action)}</h2>
        <Modes accounts={accounts} />
        {action.explain && <p className="as-written">{action.explain}</p>}
        {Object.entries(action.questions ?? {}).map(([name, question]) => (
          <QuestionField
            key={name}
            question={question}
            value={typed[name] ?? ""}
            onChange={(value) => {
              setTyped((now) => ({ ...now, [name]: value }));
              setFailure(undefined);
            }}
          />
        ))}
        {(foreseen?.text || !isForeseen) && (
          <p className="preview" aria-live="polite" aria-busy={!isForeseen}>
            {foreseen?.text ?? t("Working out what this would do…")}
          </p>
        )}
        {error && (
          <Notice tone="danger">
            <p className="as-written">{error.message}</p>
            {failure && action.addsUp && isUnsettled(failure) && (
              <p>{t("This button will not send it twice. Go back and check the position before you send it anew.")}</p>
            )}
          </Notice>
        )}
        <div className="row end">
          <Button disabled={isBusy} onClick={() => dialog.current?.close()}>
            {t("Back")}
          </Button>
          <Button type="submit" kind={action.danger ? "danger" : "primary"} disabled={!isForeseen} aria-busy={isBusy}>
            {action.label}
          </Button>
        </div>
      </Form>
    </dialog>
  );
}
