import { type ReactElement, useState } from "react";
import { signOut } from "../api/session.ts";
import type { Access } from "../api/types.ts";
import { useApprovals } from "../pages/access/approvals.tsx";
import { useAlarms } from "../pages/overview/alarms.tsx";
import { href, Link, useAddress } from "../router.tsx";
import { t } from "../text/language.ts";
import { Button } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { toastFailure } from "../ui/toasts.tsx";
import { NAVIGATION } from "./pages.ts";
import { Appearance, Brand } from "./parts.tsx";

/** On a phone it is a bar at the top, whose button unfolds the rest. */
export function Sidebar({ access }: { access: Access }): ReactElement {
  const address = useAddress();
  const [openAt, setOpenAt] = useState<URL>();
  const isOpen = openAt === address;
  const path = address.pathname === "/bot" ? "/" : address.pathname;
  const waiting = useApprovals().filter(({ status }) => status === "pending").length;
  const alarms = useAlarms().length;

  return (
    <header className="sidebar" data-open={isOpen}>
      <div className="sidebar-top">
        <Link to="/" className="brand">
          <Brand />
        </Link>
        <span className="row">
          {alarms > 0 && (
            <Link to="/" className="counter danger" aria-label={t("Needs attention: {count}", { count: alarms })}>
              <Icon name="alert" />
              {alarms}
            </Link>
          )}
          {waiting > 0 && (
            <Link to="/access" className="counter" aria-label={t("Waiting for approval: {count}", { count: waiting })}>
              <Icon name="key" />
              {waiting}
            </Link>
          )}
          <Button
            className="narrow-only"
            kind="quiet"
            icon={isOpen ? "close" : "menu"}
            label={t("Menu")}
            aria-expanded={isOpen}
            onClick={() => setOpenAt(isOpen ? undefined : address)}
          />
        </span>
      </div>
      <nav aria-label={t("Menu")}>
        {NAVIGATION.map(({ heading, links }) => (
          <div key={heading}>
            <p className="nav-heading">{t(heading)}</p>
            {links.map(([to, label, icon]) => (
              <Link key={to} to={to} aria-current={`${path}/`.startsWith(`${to}/`) ? "page" : undefined}>
                <Icon name={icon} />
                {t(label)}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="sidebar-foot">
        <div className="spread">
          <span className="clip">
            {access.credential === "local" ? t("This machine") : access.name}
            <small>
              {access.credential === "token" && `${access.scope} · `}
              {t("times in UTC")}
            </small>
          </span>
          {access.credential === "local" ? (
            <Link to={href("/sign-in", { next: address.pathname + address.search })}>{t("Sign in")}</Link>
          ) : (
            <Button kind="quiet" icon="leave" label={t("Sign out")} onClick={() => signOut().catch(toastFailure)} />
          )}
        </div>
        <Appearance />
      </div>
    </header>
  );
}
