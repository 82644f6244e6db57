import { type ReactElement, useEffect, useId, useRef, useState } from "react";
import { type ApiError, asApiError, NO_ANSWER, routeOf } from "../api/client.ts";
import { useQuery } from "../api/queries.ts";
import type { Balance, JsonObject } from "../api/types.ts";
import { useStore } from "../store.ts";
import { firstFew } from "../text/format.ts";
import { t } from "../text/language.ts";
import { word } from "../text/word.ts";
import { Button } from "../ui/button.tsx";
import { Form } from "../ui/inputs.tsx";
import { GeneratedMark, MODE_ORDER, ModeBadge } from "../ui/marks.tsx";
import { Notice, Warnings } from "../ui/states.tsx";
import { type Action, askedAction, perform, titleOf } from "./action.ts";
import { usePreview } from "./preview.ts";
import { initialAnswers, QuestionField, readAnswers } from "./questions.tsx";

const dismiss = (): void => askedAction.set(undefined);

/** A question belongs to the page and the user that it was asked for, and goes when either does. */
export function ActionHost(): ReactElement | undefined {
  const action = useStore(askedAction);
  useEffect(() => {
    addEventListener("popstate", dismiss);
    return () => {
      removeEventListener("popstate", dismiss);
      dismiss();
    };
  }, []);
  return action && <ActionDialog key={action.operation} action={action} />;
}

const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The exchange, or whatever else stands behind burrow, failed. The call may or may not have acted there. */
const isUnsettled = ({ status }: ApiError): boolean => status >= 502;

/** The same key gets the first call's outcome and does nothing again; only a new one is a new try. */
const keepsKey = ({ addsUp = false }: Action, failure: ApiError): boolean =>
  failure.status === NO_ANSWER || (addsUp && isUnsettled(failure));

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
  // The first try may have acted, and then a new preview would be about a second one.
  const isRetry = failure !== undefined && keepsKey(action, failure);
  const preview = usePreview(action.operation, input, isBusy || isRetry);
  // A preview that fails for a fault of burrow or the exchange must not stand between the owner and a close.
  const mustFail = preview.error !== undefined && preview.error.status !== NO_ANSWER && preview.error.status < 500;
  const isReady = isRetry || (preview.isCurrent && !preview.hasJustChanged && !mustFail);
  const lacksFiles = Object.entries(action.questions ?? {}).some(
    ([name, { kind }]) => kind === "json-files" && !typed[name],
  );
  const accounts = (useQuery("get_balances", {}).data ?? []).filter(
    ({ account }) => action.onEveryAccount || account === (input?.account ?? action.account),
  );
  const error = failure ?? (isBusy ? undefined : preview.error);
  // An editor shows a refusal at its fields, so its dialog opens only once the values are known to be good.
  const isShown = !action.refused || (preview.isCurrent && !error);

  useEffect(() => {
    if (isShown) dialog.current?.showModal();
    if (!error || !action.refused) return;
    dismiss();
    action.refused(error);
  }, [isShown, error, action]);

  async function submit(): Promise<void> {
    if (isBusy || !isReady || !answers) return;
    setIsBusy(true);
    try {
      await perform(action, answers, isDestructive ? { idempotencyKey: key.current, previewId: preview.id } : {});
      dialog.current?.close();
    } catch (cause) {
      const refusal = asApiError(cause);
      if (!keepsKey(action, refusal)) {
        key.current = newKey();
        preview.reload();
      }
      setFailure(refusal);
      setIsBusy(false);
    }
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      className={accounts.some(({ mode }) => mode === "live") ? "live" : undefined}
      onClose={dismiss}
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
        {(preview.text || !preview.isCurrent) && (
          <p className="preview" aria-busy={!preview.isCurrent}>
            {preview.text ? word(preview.text) : t("Working out what this would do…")}
          </p>
        )}
        <Warnings lines={preview.warnings} />
        {preview.hasChanged && !failure && (
          <Notice tone="danger">{t("This has changed since you opened it. Read it again.")}</Notice>
        )}
        {error && (
          <Notice tone="danger">
            <p className="as-written">
              {error.labelled((path) => action.questions?.[path.replace(/.*\./, "")]?.label)}
            </p>
            {failure && action.addsUp && isUnsettled(failure) && (
              <p>{t("This button will not send it twice. Go back and check the position before you send it anew.")}</p>
            )}
          </Notice>
        )}
        <div className="row end">
          <Button disabled={isBusy} onClick={() => dialog.current?.close()}>
            {t("Back")}
          </Button>
          <Button
            type="submit"
            kind={action.danger ? "danger" : "primary"}
            disabled={!isReady || lacksFiles}
            aria-busy={isBusy}
          >
            {action.label}
          </Button>
        </div>
      </Form>
    </dialog>
  );
}
