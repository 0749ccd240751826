// All that the user has chosen. It is never changed in place, so each edit is one step of undo.
import { batch, computed, signal } from "@preact/signals";
import type { Catalogue, Garment, MarkerFile, Motion, Prop, RecipeOptions } from "sinew";
import type { Blobs } from "../jobs/worker.ts";
import type { TargetName } from "./targets.ts";

export type RigEdits = Omit<MarkerFile, "format" | "version">;

export const isEdited = ({ markers, ...rest }: RigEdits) => markers.length > 0 || JSON.stringify(rest) !== "{}";

export interface Work {
  files: Blobs;
  input: string;
  /** Whether Sinew fits a skeleton. Otherwise the file's own is kept. */
  fits: boolean;
  /** Whether the file came without a skeleton. */
  bare: boolean;
  rig: RigEdits;
  /** Until the user changes the list, it holds the motion that the character first plays. */
  motions?: Motion[];
  /** The clips of the motion files that were added. */
  library: Motion[];
  hold: Prop[];
  wear: Garment[];
  target: TargetName;
  finishing: RecipeOptions;
}

export const steps = ["Open", "See it move", "Mend", "Animate", "Download"] as const;
export type Step = (typeof steps)[number];

export const catalogue = signal<Catalogue>();
export const step = signal<Step>("Open");
export const work = signal<Work>();

const mostUndoSteps = 200;
const past = signal<Work[]>([]);
const future = signal<Work[]>([]);
let lastGesture: string | undefined;

export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

/** Edits in a row with the same `gesture`, such as the nudges of one joint, are undone together. */
export function edit(change: Partial<Work>, gesture?: string): void {
  const before = work.peek();
  if (!before) {
    return;
  }
  batch(() => {
    if (gesture === undefined || gesture !== lastGesture) {
      past.value = [...past.peek(), before].slice(-mostUndoSteps);
    }
    lastGesture = gesture;
    future.value = [];
    work.value = { ...before, ...change };
  });
}

/** Undo brings back the character before this one, but not its own history, which would hold on to its files. */
export function replaceWork(next: Work): void {
  const before = work.peek();
  batch(() => {
    past.value = before ? [before] : [];
    future.value = [];
    lastGesture = undefined;
    work.value = next;
  });
}

function travel(from: typeof past, to: typeof past): void {
  const [now, next] = [work.peek(), from.peek().at(-1)];
  if (now && next) {
    batch(() => {
      from.value = from.peek().slice(0, -1);
      to.value = [...to.peek(), now];
      lastGesture = undefined;
      work.value = next;
    });
  }
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

const stamps = new WeakMap<object, string>();

/** A short text that stands for this very object. */
export function stampOf(object: object): string {
  const stamp = stamps.get(object) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  stamps.set(object, stamp);
  return stamp;
}
