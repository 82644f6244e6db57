import { createRoot } from "react-dom/client";
import { refreshSession } from "./api/session.ts";
import { App } from "./app/app.tsx";
import { followTheme } from "./app/theme.ts";
import { restoreLanguage } from "./text/language.ts";
import "./styles/index.css";

followTheme();
void refreshSession();
await restoreLanguage();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
