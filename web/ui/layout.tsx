import type { ReactElement, ReactNode } from "react";
import { Link, useAddress } from "../router.tsx";
import { Icon } from "./icon.tsx";

interface PageProps {
  title: string;
  /** Stands under the title. */
  about?: ReactNode;
  back?: [to: string, label: string];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, back, actions, children }: PageProps): ReactElement {
  return (
    <div className="page">
      <title>{`${title} · burrow`}</title>
      <div className="page-head">
        <div>
          {back && (
            <Link to={back[0]} className="back">
              <Icon name="back" />
              {back[1]}
            </Link>
          )}
          <h1>{title}</h1>
          {about && <div className="row muted">{about}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  about?: ReactNode;
  actions?: ReactNode;
  /** The content reaches the card's edges, as a table does. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, about, actions, flush, children }: CardProps): ReactElement {
  return (
    <section className="card" aria-label={title}>
      {(title || actions) && (
        <div className="card-head">
          <div>
            {title && <h2>{title}</h2>}
            {about && <small>{about}</small>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </div>
      )}
      <div className={flush ? "card-flush" : "card-body stack"}>{children}</div>
    </section>
  );
}

/** Pages that belong together. */
export function PageTabs({ tabs }: { tabs: [path: string, label: string][] }): ReactElement {
  const { pathname } = useAddress();
  return (
    <div className="tabs">
      {tabs.map(([to, label]) => (
        <Link key={to} to={to} aria-current={to === pathname ? "page" : undefined}>
          {label}
        </Link>
      ))}
    </div>
  );
}

export type Figure = [label: string, value: ReactNode, note?: ReactNode];

export function Figures({ items }: { items: Figure[] }): ReactElement {
  return (
    <dl className="figures">
      {items.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A main line with a quieter one under it. */
export function TwoLines({ children, under }: { children: ReactNode; under: ReactNode }): ReactElement {
  return (
    <>
      {children}
      <small>{under}</small>
    </>
  );
}

export function Folded({
  title,
  open,
  children,
}: {
  title: string;
  open?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <details open={open}>
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
