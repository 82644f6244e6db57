import { createRoot } from "react-dom/client";
import { refreshSession } from "./api/session.ts";
import { App } from "./app/app.tsx";
import { ignoreSecondClicks } from "./double-clicks.ts";
import { restoreLanguage } from "./text/language.ts";
import { followTheme } from "./theme.ts";
import "./styles/index.css";

followTheme();
ignoreSecondClicks();
void refreshSession();
await restoreLanguage();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
