import type { Routes } from "../src/api/catalog.ts";
import { Store } from "./store.ts";

/** The server's operations, and which of them the present credential may use. */
export const routes = new Store<Routes | undefined>(undefined);
