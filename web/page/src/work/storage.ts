// Keeps the work in the browser's own database, so that it survives a reload.
import { effect } from "@preact/signals";
import { createStore, getMany, promisifyRequest } from "idb-keyval";
import { notice } from "../jobs/activity.ts";
import type { Blobs } from "../jobs/worker.ts";
import { stampOf, step, type Step, work, type Work } from "./work.ts";

/** A release whose `Work` has another shape must convert what this one stored. */
const version = 1;

interface Stored {
  version: number;
  work: Omit<Work, "files">;
  step: Step;
}

const store = createStore("sinew", "work");

export async function restoreWork(): Promise<void> {
  const [stored, files] = (await getMany(["work", "files"], store).catch(() => [])) as [Stored?, Blobs?];
  if (stored?.version === version && files && !work.peek()) {
    work.value = { ...stored.work, files };
    step.value = stored.step;
  }
}

/** The files are large, and are written only when they change, or when another tab has stored its own. */
function save({ files, ...rest }: Work, at: Step): Promise<unknown> {
  return store("readwrite", (table) => {
    const stamp = table.get("stamp");
    stamp.onsuccess = () => {
      if (stamp.result !== stampOf(files)) {
        table.put(files, "files");
        table.put(stampOf(files), "stamp");
      }
      table.put({ version, work: rest, step: at } satisfies Stored, "work");
    };
    return promisifyRequest(table.transaction);
  });
}

export function keepStoringWork(): void {
  let warned = false;
  effect(() => {
    if (work.value) {
      save(work.value, step.value).catch(() => {
        if (!warned) {
          warned = true;
          notice.value =
            "This browser will not store your work, so a reload would lose it. Download it before you leave.";
        }
      });
    }
  });
}
