// The entry point of a worker thread, which the build bundles.
import { collectWhenAsked } from "./shared-garbage.ts";

export { default } from "./thread.ts";

collectWhenAsked();
