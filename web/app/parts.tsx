import type { ReactElement } from "react";
import { mayLeave } from "../router.tsx";
import { useStore } from "../store.ts";
import { chooseLanguage, LANGUAGES, type Language, language, t } from "../text/language.ts";
import { theme, toggleTheme } from "../theme.ts";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/inputs.tsx";
import { toastFailure } from "../ui/toasts.tsx";

export function Brand(): ReactElement {
  return (
    <>
      <img src="/icon.svg" alt="" width={24} height={24} />
      burrow
    </>
  );
}

export function Appearance(): ReactElement {
  const isDark = useStore(theme) === "dark";
  return (
    <div className="spread">
      <Select
        aria-label={t("Language")}
        value={language.get()}
        choices={Object.entries(LANGUAGES) as [Language, string][]}
        onChange={(code) => mayLeave() && chooseLanguage(code).catch(toastFailure)}
      />
      <Button
        kind="quiet"
        icon={isDark ? "sun" : "moon"}
        label={isDark ? t("Light theme") : t("Dark theme")}
        onClick={toggleTheme}
      />
    </div>
  );
}
