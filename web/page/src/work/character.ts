// Makes the rigged character again whenever the work that it depends on changes.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Fit, Recipe, Warning } from "sinew";
import { isCancelled, messageOf, showProgress } from "../jobs/activity.ts";
import { type Control, foreground, type Result, type Runner } from "../jobs/runner.ts";
import type { Blobs } from "../jobs/worker.ts";
import { loadModel, type Model } from "../stage/model.ts";
import { baseName } from "./names.ts";
import { isEdited, stampOf, work, type Work } from "./work.ts";

export interface Character {
  /** The work from which it was made. */
  work: Work;
  /** As a GLB, rigged and clothed. Props are not in it, since they are added after the motions. */
  body: Blob;
  /** What is drawn, with the props. */
  model: Model;
  triangles: number;
  /** The clips that came with the file. */
  clips: string[];
  fit?: Fit;
  warnings: Warning[];
  /** Why it has no skeleton. The model is then the mesh as it came. */
  refusal?: string;
}

export const character = signal<Character>();

/** Why the character that shows is not that of the present work. */
export const setback = signal<{ cancelled: boolean; message: string }>();

/** No file of the user's has this name, since `gather` drops hidden files. */
export const bodyName = ".body.glb";

/** The part of a recipe that makes the body. */
export function bodyRecipe({ input, fits, rig, wear }: Work): Omit<Recipe, "output"> {
  return {
    input,
    ...(fits && isEdited(rig) && { markers: { format: "sinew-markers", version: 2, ...rig } }),
    ...(wear.length > 0 && { wear }),
  };
}

/** Runs a recipe for one GLB, to be shown. */
export async function makeGlb(runner: Runner, control: Control, recipe: Omit<Recipe, "output">, files: Blobs) {
  const output = ".preview.glb";
  const outcome: Result<"make"> = await runner.run(control, "make", { ...recipe, output }, files, false);
  return { ...outcome, glb: outcome.files[output] ?? new Blob() };
}

type Body = Awaited<ReturnType<typeof makeGlb>> & { refusal?: string };

/** The last few, which makes undo and moving a prop quick. */
const bodies = new Map<string, Body>();
const mostBodies = 4;

const bodyKey = (of: Work) => JSON.stringify([stampOf(of.files), of.fits, bodyRecipe(of)]);

async function makeBody(of: Work, control: Control): Promise<Body> {
  try {
    return await makeGlb(foreground, control, { ...bodyRecipe(of), task: of.fits ? "rig" : "convert" }, of.files);
  } catch (error) {
    if (isCancelled(error) || of.wear.length > 0) {
      throw error;
    }
    const mesh = await makeGlb(foreground, control, { input: of.input, task: "convert" }, of.files);
    return { ...mesh, refusal: messageOf(error) };
  }
}

async function makeCharacter(of: Work, control: Control): Promise<Character> {
  const body = bodies.get(bodyKey(of)) ?? (await makeBody(of, control));
  bodies.set(bodyKey(of), body);
  for (const key of [...bodies.keys()].slice(0, -mostBodies)) {
    bodies.delete(key);
  }
  const holds = of.hold.length > 0 && !body.refusal;
  const files = { ...of.files, [bodyName]: body.glb };
  const shown = holds
    ? await makeGlb(foreground, control, { input: bodyName, task: "convert", hold: of.hold }, files)
    : body;
  return {
    work: of,
    body: body.glb,
    model: await loadModel(shown.glb),
    triangles: shown.character.triangles,
    clips: body.character.clips,
    fit: body.fit,
    warnings: holds ? [...body.warnings, ...shown.warnings] : body.warnings,
    refusal: body.refusal,
  };
}

const attempts = signal(0);
export const tryAgain = () => attempts.value++;

const keyOf = (of: Work) => bodyKey(of) + JSON.stringify(of.hold);

/** Whether the character that shows is that of the present work. */
export const isCurrent = computed(
  () => !!work.value && !!character.value && keyOf(work.value) === keyOf(character.value.work),
);

export function followWork(): void {
  const key = computed(() => work.value && `${attempts.value} ${keyOf(work.value)}`);
  effect(() => {
    const of = key.value === undefined ? undefined : work.peek();
    if (!of) {
      return;
    }
    const controller = new AbortController();
    let outdated = false;
    untracked(() => {
      const before = character.value?.work;
      batch(() => {
        setback.value = undefined;
        if (before && before.files[before.input] !== of.files[of.input]) {
          character.value = undefined;
        }
      });
      const title = `${of.fits && !bodies.has(bodyKey(of)) ? "Rigging" : "Preparing"} ${baseName(of.input)}`;
      showProgress(title, (control) => makeCharacter(of, control), controller).then(
        (made) => (character.value = made),
        (error: unknown) => {
          if (!outdated) {
            setback.value = { cancelled: isCancelled(error), message: messageOf(error) };
          }
        },
      );
    });
    return () => {
      outdated = true;
      controller.abort();
    };
  });
}
