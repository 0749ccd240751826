// Decides what a new file is, and adds it to the work. The library reads it first, so a bad one changes nothing.
import { batch, signal } from "@preact/signals";
import type { Outcome } from "sinew";
import { showProgress } from "../jobs/activity.ts";
import { foreground } from "../jobs/runner.ts";
import type { Blobs } from "../jobs/worker.ts";
import { makeGlb } from "./character.ts";
import { type Found, gather } from "./gather.ts";
import { choice } from "./motions.ts";
import { baseName, extensionOf, folderOf } from "./names.ts";
import { catalogue, edit, replaceWork, step, work, type Work } from "./work.ts";

export type Role = "character" | "motion" | "prop" | "garment";

export interface Question {
  title: string;
  answers: string[];
  /** Takes the place of an answer, or nothing to cancel. */
  reply: (place?: number) => void;
}

export const question = signal<Question>();

function ask<Value>(title: string, answers: [string, Value][]): Promise<Value> {
  question.peek()?.reply();
  return new Promise((resolve, reject) => {
    const reply = (place?: number) => {
      question.value = undefined;
      const answer = place === undefined ? undefined : answers[place];
      if (answer) {
        resolve(answer[1]);
      } else {
        reject(new DOMException("", "AbortError"));
      }
    };
    question.value = { title, answers: answers.map(([label]) => label), reply };
  });
}

async function modelsAmong(files: Blobs): Promise<string[]> {
  const { formats } =
    catalogue.peek() ?? (await showProgress("Starting", (control) => foreground.run(control, "catalogue")));
  const readable = formats.filter(({ reads }) => reads).flatMap(({ extensions }) => extensions);
  return Object.keys(files).filter((name) => readable.includes(extensionOf(name)));
}

async function inspect(input: string, files: Blobs): Promise<Outcome["character"]> {
  const title = `Reading ${baseName(input)}`;
  return (await showProgress(title, (control) => makeGlb(foreground, control, { input, task: "convert" }, files)))
    .character;
}

function open(input: string, files: Blobs, content: Outcome["character"]): void {
  const { bare } = content;
  const target = work.peek()?.target ?? "godot";
  batch(() => {
    replaceWork({
      files,
      input,
      bare,
      fits: bare,
      rig: { markers: [] },
      library: [],
      hold: [],
      wear: [],
      target,
      finishing: {},
    });
    step.value = "See it move";
  });
}

/** New files go into a folder of their own where one of their names is taken. */
function addFiles(to: Work, files: Blobs): { folder: string; files: Blobs } {
  let folder = "";
  for (let count = 2; Object.keys(files).some((name) => Object.hasOwn(to.files, folder + name)); ++count) {
    folder = `added-${count}/`;
  }
  const added = Object.entries(files).map(([name, file]) => [folder + name, file] as const);
  return { folder, files: { ...to.files, ...Object.fromEntries(added) } };
}

function add(role: Exclude<Role, "character">, name: string, added: Blobs, clips: string[]): void {
  const now = work.peek();
  if (!now) {
    return;
  }
  const { folder, files } = addFiles(now, added);
  const source = folder + name;
  batch(() => {
    if (role === "motion") {
      const motions = clips.length > 1 ? clips.map((clip) => ({ source, clip })) : [{ source }];
      edit({ files, library: [...motions, ...now.library] });
      choice.value = { tried: motions[0] ?? { source } };
    } else {
      edit(role === "prop" ? { files, hold: [...now.hold, { source }] } : { files, wear: [...now.wear, { source }] });
    }
    step.value = "Animate";
  });
}

async function roleOf(name: string, content: Outcome["character"]): Promise<Role> {
  if (!work.peek() || (step.peek() === "Open" && content.triangles > 0)) {
    return "character";
  }
  if (content.triangles === 0) {
    return "motion";
  }
  const answers: [string, Role][] = [
    ["A new character", "character"],
    ["A prop to hold", "prop"],
    ["A garment to wear", "garment"],
  ];
  return ask(
    `What is ${baseName(name)}?`,
    content.clips.length > 0 ? [["Motions to play", "motion"], ...answers] : answers,
  );
}

/** Puts textures and the like beside the model. A single one may stand in for a file of another name. */
export async function addSideFiles(found: Found[], wanted?: string): Promise<void> {
  const entries = Object.entries(await gather(found));
  const now = work.peek();
  if (now) {
    const nameOf = (path: string) => folderOf(now.input) + baseName(wanted && entries.length === 1 ? wanted : path);
    edit({ files: { ...now.files, ...Object.fromEntries(entries.map(([path, file]) => [nameOf(path), file])) } });
  }
}

/** Without a `role`, the files' content and the present step decide it, or the user is asked. */
export async function take(found: Found[], role?: Role): Promise<void> {
  const files = await gather(found);
  const models = await modelsAmong(files);
  const [first] = models;
  if (first === undefined) {
    const names = Object.keys(files);
    if (work.peek() && !role && names.some((name) => /\.(png|jpe?g|webp|tga|bmp|gif|psd|ktx2|mtl|bin)$/i.test(name))) {
      return addSideFiles(found);
    }
    const subject =
      names.length === 1 ? `${names.join()} is not a model that Sinew reads` : "There is no model among those files";
    throw new Error(`${subject}. It opens OBJ, FBX, glTF, GLB, VRM, PLY and STL, and motions as BVH too.`);
  }
  const name =
    models.length === 1
      ? first
      : await ask(
          "Which file do you mean?",
          models.map((each) => [each, each]),
        );
  const used = Object.fromEntries(Object.entries(files).filter(([each]) => each === name || !models.includes(each)));
  const content = await inspect(name, used);
  const use = role ?? (await roleOf(name, content));
  if (use === "motion" && content.clips.length === 0) {
    throw new Error(`${name} holds no motion.`);
  }
  if (use !== "motion" && content.triangles === 0) {
    const advice = content.clips.length > 0 ? " It holds a motion, so open a character first and then drop it in." : "";
    throw new Error(`${name} has no surface.${advice}`);
  }
  if (use === "character") {
    open(name, used, content);
  } else {
    add(use, name, used, content.clips);
  }
}
