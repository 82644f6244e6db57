import { Component, type ReactElement, type ReactNode, Suspense, useEffect, useRef } from "react";
import { ActionHost } from "../actions/dialog.tsx";
import { disconnectedAt, followChanges } from "../api/events.ts";
import { refreshSession } from "../api/session.ts";
import type { Access } from "../api/types.ts";
import { Link, useAddress } from "../router.tsx";
import { useStore } from "../store.ts";
import { dateTime } from "../text/format.ts";
import { t } from "../text/language.ts";
import { Page } from "../ui/layout.tsx";
import { Empty, Failure, Loading, Notice } from "../ui/states.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { PAGES } from "./pages.ts";
import { Sidebar } from "./sidebar.tsx";

export function Shell({ access }: { access: Access }): ReactElement {
  const { pathname } = useAddress();
  const lostAt = useStore(disconnectedAt);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(pathname);
  const Shown = PAGES[pathname] ?? NotFound;

  useEffect(() => followChanges(refreshSession), []);
  useEffect(() => {
    if (shownPath.current !== pathname) main.current?.focus({ preventScroll: true });
    shownPath.current = pathname;
  }, [pathname]);

  return (
    <div className="shell">
      <button type="button" className="skip button primary" onClick={() => main.current?.focus()}>
        {t("Skip to the page")}
      </button>
      <Sidebar access={access} />
      <main ref={main} tabIndex={-1}>
        {lostAt !== undefined && (
          <div className="offline">
            <Notice tone="danger" title={t("Disconnected since {time}", { time: dateTime(lostAt) })}>
              {t("These figures are old. Reconnecting by itself; if this lasts, check that burrow is running.")}
            </Notice>
          </div>
        )}
        <PageGuard key={pathname}>
          <Suspense fallback={<Loading />}>
            <Shown />
          </Suspense>
        </PageGuard>
      </main>
      <ActionHost />
      <Toasts />
    </div>
  );
}

function NotFound(): ReactElement {
  return (
    <Page title={t("No such page")}>
      <Empty text={t("The address may be from another version.")}>
        <Link className="button" to="/">
          {t("Overview")}
        </Link>
      </Empty>
    </Page>
  );
}

/** A page that fails, as when an update has replaced its file, leaves the others usable. */
class PageGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  /** A browser never fetches again a script that it once failed to get, so the page is loaded anew when burrow is back. */
  override componentDidCatch(): void {
    disconnectedAt.subscribe(() => disconnectedAt.get() === undefined && location.reload());
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
