import type { ReactElement } from "react";
import { Link } from "../../app/router.tsx";
import { t } from "../../text/language.ts";
import { Card } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";

export function NoAccount(): ReactElement {
  return (
    <Card>
      <Empty text={t("There is no account yet. A paper one needs no keys and no money.")}>
        <Link className="button primary" to="/accounts/edit">
          {t("New account")}
        </Link>
      </Empty>
    </Card>
  );
}
