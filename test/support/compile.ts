import { compileServer } from "../../scripts/compile.js";

// Worker threads and the CLI run from dist/, so it must match the sources under test.
export default compileServer;
