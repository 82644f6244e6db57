import type { ReactElement } from "react";
import { Link } from "../../router.tsx";
import { t } from "../../text/language.ts";
import { Card, Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";

export function GoneCard(): ReactElement {
  return (
    <Card>
      <Empty text={t("This result is no longer here. Its files were deleted, or it left the queue.")}>
        <Link className="button primary" to="/tester/results">
          {t("See the results")}
        </Link>
      </Empty>
    </Card>
  );
}

/** For an address whose result has been deleted. */
export function Gone(): ReactElement {
  return (
    <Page title={t("Results")}>
      <GoneCard />
    </Page>
  );
}
