import { join } from "node:path";

export const web = join(import.meta.dirname, "..");
export const root = join(web, "..");
export const build = join(root, "build/web");

/** The native command, which the tests and the benchmark compare with. */
export const command = process.env.SINEW_COMMAND ?? join(root, "build/release/bin/sinew");
