// The motion that plays on the stage, and the list of those that are kept.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { type Motion, SinewError } from "sinew";
import type { AnimationClip } from "three";
import { isCancelled, messageOf, showProgress } from "../jobs/activity.ts";
import { type Control, foreground, type Runner } from "../jobs/runner.ts";
import { loadClips } from "../stage/model.ts";
import { bodyName, type Character, character, makeGlb } from "./character.ts";
import { inWords, stemOf } from "./names.ts";
import { edit, work } from "./work.ts";

/** A motion that is only being tried, the place of one in the list, or a clip that came with the model. */
export type Choice = { tried: Motion } | { kept: number } | { own: string };

export interface Playing {
  character: Character;
  title: string;
  clip?: AnimationClip;
  /** Why there is no clip, or what was guessed in making it. */
  remarks: string[];
}

export const choice = signal<Choice>({ kept: 0 });
export const playing = signal<Playing>();

/** A character starts with the first of these that suits it. */
const firstMotions = ["walk", "swim", "fly", "idle"];
const firstSuiting = signal(0);

export const keptMotions = computed<Motion[]>(
  () =>
    work.value?.motions ?? firstMotions.slice(firstSuiting.value, firstSuiting.value + 1).map((source) => ({ source })),
);

export const chosenMotion = computed(() => {
  const chosen = choice.value;
  return "tried" in chosen
    ? chosen.tried
    : "kept" in chosen
      ? (keptMotions.value[chosen.kept] ?? keptMotions.value[0])
      : undefined;
});

export function titleOf(motion: Motion): string {
  return work.peek()?.files[motion.source]
    ? [motion.clip ?? stemOf(motion.source)].flat().join()
    : inWords(motion.source);
}

export function keepTried(): void {
  const [chosen, list] = [choice.peek(), keptMotions.peek()];
  if ("tried" in chosen) {
    batch(() => {
      edit({ motions: [...list, chosen.tried] });
      choice.value = { kept: list.length };
    });
  }
}

export function removeKept(place: number): void {
  const [chosen, list] = [choice.peek(), keptMotions.peek()];
  batch(() => {
    edit({ motions: list.toSpliced(place, 1) });
    if ("kept" in chosen && chosen.kept >= place) {
      choice.value = { kept: Math.max(chosen.kept - 1, 0) };
    }
  });
}

export function adjustChosen(motion: Motion, option: string): void {
  const [chosen, list] = [choice.peek(), keptMotions.peek()];
  if ("kept" in chosen) {
    const place = chosen.kept < list.length ? chosen.kept : 0;
    edit({ motions: list.with(place, motion) }, `motion ${place} ${option}`);
  } else {
    choice.value = { tried: motion };
  }
}

export async function makeClip(runner: Runner, control: Control, of: Character, motion: Motion) {
  const { hold, files } = of.work;
  const named = Object.hasOwn(files, motion.source) ? { [motion.source]: files[motion.source] as Blob } : {};
  // Not "clips-only", which drops the keys that slide a joint or move the face.
  const recipe = { input: bodyName, motions: [motion], ...(hold.length > 0 && { hold }) };
  const made = await makeGlb(runner, control, recipe, { ...(hold.length > 0 ? files : named), [bodyName]: of.body });
  const clips = await loadClips(made.glb);
  const wanted = [motion.clip ?? stemOf(motion.source)].flat()[0];
  const clip =
    clips.length > of.clips.length ? clips.at(-1) : (clips.find(({ name }) => name === wanted) ?? clips.at(-1));
  return { clip, warnings: made.warnings };
}

async function play(of: Character, motion: Motion, controller: AbortController): Promise<void> {
  const title = titleOf(motion);
  try {
    const made = await showProgress(title, (control) => makeClip(foreground, control, of, motion), controller);
    const remarks = made.warnings.filter(({ kind }) => kind === "unsure" || kind === "guessed").map(({ text }) => text);
    playing.value = { character: of, title, clip: made.clip, remarks };
  } catch (error) {
    const unsuited = error instanceof SinewError && error.kind === "unsupported";
    if (unsuited && !work.peek()?.motions && "kept" in choice.peek() && firstSuiting.peek() + 1 < firstMotions.length) {
      firstSuiting.value++;
    } else if (!isCancelled(error)) {
      playing.value = { character: of, title, remarks: [messageOf(error)] };
    }
  }
}

export function followMotion(): void {
  const input = computed(() => work.value?.files[work.value.input]);
  input.subscribe(() => (choice.value = { kept: 0 }));
  computed(() => character.value?.body).subscribe(() => (firstSuiting.value = 0));

  const key = computed(() => JSON.stringify("own" in choice.value ? choice.value : chosenMotion.value));
  effect(() => {
    const [of] = [character.value, key.value];
    const controller = new AbortController();
    untracked(() => {
      const [chosen, motion] = [choice.value, chosenMotion.value];
      if (of && "own" in chosen) {
        const clip = of.model.clips.find(({ name }) => name === chosen.own);
        playing.value = { character: of, title: chosen.own, clip, remarks: [] };
      } else if (of && !of.refusal && motion) {
        void play(of, motion, controller);
      } else {
        playing.value = undefined;
      }
    });
    return () => controller.abort();
  });
}
