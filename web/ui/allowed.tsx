import type { ReactElement, ReactNode } from "react";
import { mayCall } from "../api/session.ts";
import type { Name } from "../api/types.ts";
import { Link } from "../router.tsx";
import { t } from "../text/language.ts";
import { Button } from "./button.tsx";
import { Notice } from "./states.tsx";

interface AllowedProps {
  /** The call that the controls lead to. */
  operation: Name;
  children: ReactNode;
}

/** Disables every control inside, unless the credential may make the call. It adds no box to the layout. */
export function Allowed({ operation, children }: AllowedProps): ReactElement {
  return (
    <fieldset className="allowed" disabled={!mayCall(operation)}>
      {children}
    </fieldset>
  );
}

/** Says why a form is disabled. */
export function ReadOnlyNotice({ operation }: Pick<AllowedProps, "operation">): ReactElement | null {
  return mayCall(operation) ? null : (
    <Notice tone="info">{t("Your token may look at this, but not change it.")}</Notice>
  );
}

/** A button that leads to a page which is of use only to one who may make the call. */
export function AllowedLink({ operation, to, children }: AllowedProps & { to: string }): ReactElement {
  return mayCall(operation) ? (
    <Link className="button primary" to={to}>
      {children}
    </Link>
  ) : (
    <Button kind="primary" disabled title={t("Your token's scope does not allow this.")}>
      {children}
    </Button>
  );
}
