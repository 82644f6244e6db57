import type { ReactElement } from "react";
import { t } from "../../text/language.ts";
import { AllowedLink } from "../../ui/allowed.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";

export function NoAccount(): ReactElement {
  return (
    <Card>
      <Empty text={t("There is no account yet. A paper one needs no keys and no money.")}>
        <AllowedLink operation="save_account" to="/accounts/edit">
          {t("New account")}
        </AllowedLink>
      </Empty>
    </Card>
  );
}
