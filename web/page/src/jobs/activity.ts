// What the page is busy with, and what it has to say.
import { signal } from "@preact/signals";
import type { Control } from "./runner.ts";

export interface Activity {
  title: string;
  stage: string;
  done: number;
  cancel: () => void;
}

export const activities = signal<Activity[]>([]);
export const notice = signal<string>();

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancelled(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** Shows the job's progress while it runs, with a button that aborts `controller`. */
export async function showProgress<Value>(
  title: string,
  job: (control: Control) => Promise<Value>,
  controller = new AbortController(),
): Promise<Value> {
  const cancel = () => controller.abort();
  const onProgress = (stage: string, done: number) => {
    activities.value = activities.peek().map((each) => (each.cancel === cancel ? { ...each, stage, done } : each));
  };
  activities.value = [...activities.peek(), { title, stage: "", done: 0, cancel }];
  try {
    const value = await job({ signal: controller.signal, onProgress });
    controller.signal.throwIfAborted();
    return value;
  } finally {
    activities.value = activities.peek().filter((each) => each.cancel !== cancel);
  }
}

/** Runs something that the user asked for. A failure becomes a notice, and changes nothing else. */
export function attempt(action: () => Promise<unknown>): void {
  notice.value = undefined;
  action().catch((error: unknown) => {
    if (!isCancelled(error)) {
      notice.value = messageOf(error);
    }
  });
}
