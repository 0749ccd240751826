// Makes the finished files, by one recipe from the user's own files, as the command would.
import { computed, signal } from "@preact/signals";
import type { Motion, Recipe, Warning } from "sinew";
import { showProgress } from "../jobs/activity.ts";
import { foreground } from "../jobs/runner.ts";
import { bodyRecipe } from "./character.ts";
import { suitingMotions } from "./gallery.ts";
import { keptMotions } from "./motions.ts";
import { stemOf } from "./names.ts";
import { targets } from "./targets.ts";
import { work, type Work } from "./work.ts";
import { zip } from "./zips.ts";

/** A kept motion can stop suiting the body when its kind is changed. */
export function suits({ source }: Motion): boolean {
  const list = suitingMotions.value;
  return !list || Object.hasOwn(work.value?.files ?? {}, source) || list.some(({ name }) => name === source);
}

export const outputStem = (of: Work) => `${stemOf(of.input)}_${of.target}`;

export const recipe = computed<Recipe | undefined>(() => {
  const of = work.value;
  if (!of) {
    return undefined;
  }
  const motions = keptMotions.value.filter(suits);
  const target = targets[of.target];
  return {
    ...(of.fits && !of.bare && { task: "rig" }),
    ...bodyRecipe(of),
    ...(motions.length > 0 && { motions }),
    ...(of.hold.length > 0 && { hold: of.hold }),
    ...target.options,
    ...of.finishing,
    output: outputStem(of) + target.extension,
  };
});

export interface Delivery {
  recipe: Recipe;
  files: { name: string; size: number }[];
  warnings: Warning[];
}

export const delivery = signal<Delivery>();

function save(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function downloadCharacter(): Promise<void> {
  const [of, asked] = [work.peek(), recipe.peek()];
  if (!of || !asked) {
    return;
  }
  const made = await showProgress(`Making ${asked.output}`, (control) =>
    foreground.run(control, "make", asked, of.files, false),
  );
  const entries = Object.entries(made.files);
  const [only] = entries;
  if (only && entries.length === 1) {
    save(...only);
  } else {
    save(`${outputStem(of)}.zip`, await zip(made.files));
  }
  delivery.value = {
    recipe: asked,
    files: entries.map(([name, { size }]) => ({ name, size })),
    warnings: made.warnings,
  };
}

/** With the sources, it is a zip in which `sinew make` and the desktop viewer find all that the recipe names. */
export async function downloadRecipe(withSources: boolean): Promise<void> {
  const [of, asked] = [work.peek(), recipe.peek()];
  if (!of || !asked) {
    return;
  }
  const text = new Blob([
    await showProgress("Writing the recipe", (control) => foreground.run(control, "recipeFile", asked)),
  ]);
  const name = `${outputStem(of)}.json`;
  if (withSources) {
    save(`${outputStem(of)}_sources.zip`, await zip({ ...of.files, [name]: text }));
  } else {
    save(name, text);
  }
}
