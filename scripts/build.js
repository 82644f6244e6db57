import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compileServer, root } from "./compile.js";

rmSync(join(root, "dist"), { recursive: true, force: true });
compileServer();
chmodSync(join(root, "dist/cli/main.js"), 0o755);
