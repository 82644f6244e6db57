import { type ReactElement, useEffect, useState } from "react";
import { asApiError, request } from "../api/client.ts";
import { currentAccess, signIn } from "../api/session.ts";
import { Link, navigate, useAddress } from "../router.tsx";
import { t } from "../text/language.ts";
import { Button } from "../ui/button.tsx";
import { Form, Labelled, TextInput } from "../ui/inputs.tsx";
import { Notice } from "../ui/states.tsx";
import { Appearance, Brand } from "./parts.tsx";

export function SignIn(): ReactElement {
  const { pathname, searchParams } = useAddress();
  const [hasTelegram, setHasTelegram] = useState(false);
  const [isCodeSent, setIsCodeSent] = useState(false);
  const [token, setToken] = useState("");
  const [code, setCode] = useState("");
  const [error, setError] = useState<string>();
  const asked = searchParams.get("next") ?? "";
  const next = /^\/(?![/\\])/.test(asked) ? asked : "/";
  const fail = (cause: unknown): void => setError(asApiError(cause).message);

  useEffect(() => {
    request<{ telegram: boolean }>("/api/login").then(
      ({ telegram }) => setHasTelegram(telegram),
      () => {},
    );
  }, []);

  async function enter(path: string, body: object): Promise<void> {
    await signIn(path, body);
    if (pathname === "/sign-in") navigate(next, { replace: true });
  }

  async function sendCode(): Promise<void> {
    await request("/htmx/login/get-token", {});
    setError(undefined);
    setIsCodeSent(true);
  }

  return (
    <main className="gate">
      <title>{`${t("Sign in")} · burrow`}</title>
      <div className="card padded stack">
        <p className="brand">
          <Brand />
        </p>
        <h1>{t("Sign in")}</h1>
        {error && <Notice tone="danger">{error}</Notice>}
        <Form className="stack" onSubmit={() => enter("/api/login", { token }).catch(fail)}>
          <Labelled
            label={t("Token")}
            hint={t("api_token from settings_program.json in burrow's data folder, or a scoped token.")}
          >
            <TextInput type="password" autoComplete="current-password" required value={token} onChange={setToken} />
          </Labelled>
          <Button type="submit" kind="primary">
            {t("Sign in")}
          </Button>
        </Form>
        {isCodeSent && (
          <Form className="stack" onSubmit={() => enter("/htmx/login/verify", { token_enter: code }).catch(fail)}>
            <Labelled label={t("Code from Telegram")}>
              <TextInput autoComplete="one-time-code" required value={code} onChange={setCode} />
            </Labelled>
            <Button type="submit">{t("Sign in with the code")}</Button>
          </Form>
        )}
        {hasTelegram && (
          <Button icon="send" onClick={() => sendCode().catch(fail)}>
            {t("Send a code to Telegram")}
          </Button>
        )}
        {currentAccess() && <Link to={next}>{t("Go on without signing in")}</Link>}
      </div>
      <Appearance />
    </main>
  );
}
