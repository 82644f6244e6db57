import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "test/**/*.test.ts", "web/**/*.test.ts"],
    globalSetup: ["test/support/compile.ts"],
    // Loading the server anew for each file would take a third of the time.
    isolate: false,
    setupFiles: ["test/support/setup.ts"],
    // Generous, since no test measures speed: a limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A quarter of a test's time is spent waiting.
    maxWorkers: availableParallelism() + 1,
  },
});
