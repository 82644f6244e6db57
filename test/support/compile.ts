import { build } from "../../scripts/steps.js";

// Worker threads, the CLI and the pages run from dist/, so it must match the sources under test.
export default build;
