import type { ReactElement } from "react";
import { identityOf, refreshSession, session } from "../api/session.ts";
import { useAddress } from "../router.tsx";
import { useStore } from "../store.ts";
import { language } from "../text/language.ts";
import { Failure } from "../ui/states.tsx";
import { Shell } from "./shell.tsx";
import { SignIn } from "./sign-in.tsx";

export function App(): ReactElement | null {
  const now = useStore(session);
  const code = useStore(language);
  const { pathname } = useAddress();
  if (now.state === "loading") return null;
  if (now.state === "failed") {
    return (
      <main className="gate">
        <Failure error={now.error} retry={refreshSession} />
      </main>
    );
  }
  if (now.state !== "ready" || pathname === "/sign-in") return <SignIn key={code} />;
  return <Shell key={`${code} ${identityOf(now.access)}`} access={now.access} />;
}
