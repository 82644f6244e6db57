import { fork } from "node:child_process";
import type { Envelope } from "../platform/link.ts";
import type { Text } from "../platform/messages.ts";
import { builtFile } from "../platform/package.ts";
import { demote } from "../platform/priority.ts";
import { researchText } from "./messages.ts";
import { FOR_RUN, type Launcher } from "./protocol.ts";

function howEnded(code: number | null, signal: string | null): Text {
  if (signal === null) return researchText.research_exited({ code: code ?? 0 });
  return signal === "SIGKILL" ? researchText.research_killed() : researchText.research_signalled({ signal });
}

export const launchProcess: Launcher = (env, isForRun) => {
  const child = fork(builtFile("research/main.js"), isForRun ? [FOR_RUN] : [], {
    env,
    // A loader or a debugger that the server was started with has no part in running built files.
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  demote(child.pid);
  return {
    pid: child.pid,
    port: {
      // A message that cannot be sent means that the process has ended, which `ended` tells.
      send: (envelope) => void (child.connected && child.send(envelope, () => {})),
      listen: (receive) => void child.on("message", (envelope) => receive(envelope as Envelope)),
    },
    ended: new Promise((resolve) => {
      child.on("close", (code, signal) => resolve(howEnded(code, signal)));
      child.on("error", ({ message }) => resolve(researchText.research_not_started({ cause: message })));
    }),
    kill: () => void child.kill("SIGKILL"),
  };
};
