import { build } from "./steps.js";

await build();
