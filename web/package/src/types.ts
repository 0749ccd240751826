import type { GarmentOptions, MotionOptions, PropOptions, RecipeOptions } from "./built/options.ts";

export type Vector = [x: number, y: number, z: number];

/** Files by their names, with forward slashes. */
export type Files = Record<string, Uint8Array<ArrayBuffer>>;
export type FileContent = ArrayBufferView | ArrayBuffer | string;
export type InputFiles = Record<string, FileContent> | Map<string, FileContent>;

/** Is told how far a stage is, from 0 to 1. Return `false` to cancel. */
export type Progress = (stage: string, done: number) => unknown;

/** `source` is the name of a built-in motion, or of a file. */
export type Motion = { source: string } & MotionOptions;
export type Prop = { source: string } & PropOptions;
export type Garment = { source: string } & GarmentOptions;

/** Where a joint lies, in the space of the input file. */
export interface Marker {
  joint: string;
  position: Vector;
}

/** What a person changed about the rig, as a marker file holds it. */
export interface MarkerFile {
  format: "sinew-markers";
  version: 1 | 2;
  markers: Marker[];
  template?: string;
  height?: number;
  up?: Vector;
  front?: Vector;
  /** Takes the best guess for a mesh that would be refused. */
  accept?: boolean;
  pieces?: { use: "body" | "prop" | "base" | "speck"; place: Vector }[];
  removed_chains?: string[];
  weights?: {
    change: "fix" | "keep-off" | "add" | "remove" | "smooth";
    joint?: string;
    places: Vector[];
    radius?: number;
    strength?: number;
  }[];
}

/** A whole job. Each option has the name of the command's flag. */
export interface Recipe extends RecipeOptions {
  /** The default is `animate`, which rigs a bare mesh first. */
  task?: "animate" | "rig" | "bind" | "convert";
  input: string;
  /** Its extension names the format. */
  output: string;
  /** A string may carry options as on the command line, such as "walk+in-place". */
  motions?: (string | Motion)[];
  hold?: (string | Prop)[];
  wear?: (string | Garment)[];
  markers?: string | MarkerFile;
}

export interface Warning {
  kind: "other" | "missing-file" | "repaired" | "left-out" | "approximated" | "guessed" | "unused" | "unsure";
  text: string;
}

/** The skeleton that a job fitted. */
export interface Fit {
  template: string;
  /** Every joint, parents first, with its twin on the body's other side. */
  markers: (Marker & { twin: string | null })[];
  /** From the markers' space to that of the rigged character, before it is finished for an engine. */
  placement: { translation: Vector; rotation: [x: number, y: number, z: number, w: number]; scale: Vector };
  /** The X of the plane between left and right, on the rigged character. */
  mirrorX: number;
  /** How far each limb can be trusted. `joint` is its first. */
  chains: { chain: string; joint: string; confidence: number; doubted: boolean }[];
}

export interface Outcome {
  /** The output, and any files that go with it. */
  files: Files;
  /** Lines for people, such as "rigged with 52 joints". */
  results: string[];
  warnings: Warning[];
  /** What was written. A `bare` character has a mesh, and needs a rig. */
  character: { triangles: number; bare: boolean; clips: string[] };
  fit?: Fit;
  /** What the command prints with `--json`. */
  report: Record<string, unknown>;
}

export interface MakeOptions {
  onProgress?: Progress;
  /** Also measures the result's quality, for `report`. */
  measure?: boolean;
}

/** A row of the table of options. */
export interface Option {
  name: string;
  type: "flag" | "number" | "whole-number" | "choice" | "text" | "input-file" | "output-file";
  /** What the help calls the value, such as "METRES". */
  value: string;
  help: string;
  section: string;
  uses: ("convert" | "bind" | "rig" | "animate" | "motion" | "prop" | "garment")[];
  repeats: boolean;
  /** The default, or "" where there is none or the engine decides. */
  fallback: string;
  /** A number's range. It is `null` where there is no end. */
  least: number | null;
  most: number | null;
  choices: string[];
}

export interface NamedMotion {
  name: string;
  about: string;
  /** The bodies that can do it, in words. */
  suits: string;
  loops: boolean;
}

/** All that this build offers. */
export interface Catalogue {
  options: Option[];
  motions: NamedMotion[];
  /** The kinds of body, such as "humanoid". */
  templates: string[];
  formats: { name: string; extensions: string[]; reads: boolean; writes: boolean }[];
}
