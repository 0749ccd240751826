// Sinew for browsers and Node.js. A job runs on the thread that calls it, so a page should call it from a worker.
import { call } from "./core.ts";
import type { Catalogue, FileContent, InputFiles, MakeOptions, NamedMotion, Outcome, Recipe } from "./types.ts";

export { compile, useCompiled } from "./core.ts";
export { type ErrorKind, SinewError } from "./error.ts";
export type * from "./built/options.ts";
export type * from "./types.ts";

/** Runs a recipe on files in memory. It touches neither the disk nor the network. */
export async function make(recipe: Recipe, files: InputFiles, options: MakeOptions = {}): Promise<Outcome> {
  const request = { method: "make", recipe: JSON.stringify(recipe), measure: options.measure ?? false };
  const made = await call<Omit<Outcome, "files">>(request, files, options.onProgress);
  return { ...made.value, files: made.files };
}

/** The options, motions, kinds of body and formats. */
export async function catalogue(): Promise<Catalogue> {
  return (await call<Catalogue>({ method: "catalogue" })).value;
}

/** The built-in motions. Given a rigged character as a GLB, only those that suit its body. */
export async function motions(character?: FileContent): Promise<NamedMotion[]> {
  const all = (await catalogue()).motions;
  if (character === undefined) {
    return all;
  }
  const names = (await call<string[]>({ method: "suitable-motions" }, { "character.glb": character })).value;
  return all.filter((motion) => names.includes(motion.name));
}

/** The text of a recipe file, which `sinew make` and the desktop viewer open. */
export async function recipeFile(recipe: Recipe): Promise<string> {
  return (await call<string>({ method: "recipe-file", recipe: JSON.stringify(recipe) })).value;
}
