import { compile, type Progress, SinewError } from "sinew";
import type { JobReply, JobRequest, Jobs } from "./worker.ts";

export interface Control {
  signal: AbortSignal;
  onProgress?: Progress;
}

export type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

/** One worker, which takes its jobs in turn. A job is cancelled by ending the worker, which is always prompt. */
export class Runner {
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();

  run<Job extends keyof Jobs>(control: Control, job: Job, ...parameters: Parameters<Jobs[Job]>): Promise<Result<Job>> {
    const result = this.queue.then(async () => this.send(control, { module: await compile(), job, parameters }));
    this.queue = result.catch(() => undefined);
    return result as Promise<Result<Job>>;
  }

  private async send({ signal, onProgress }: Control, request: JobRequest): Promise<unknown> {
    signal.throwIfAborted();
    const worker = (this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
    const finished = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        const stop = (error: Error) => {
          worker.terminate();
          this.worker = undefined;
          reject(error);
        };
        signal.addEventListener("abort", () => stop(signal.reason as Error), { signal: finished.signal });
        worker.onerror = () => stop(new SinewError("failed", "the page's worker has stopped; reload the page"));
        worker.onmessage = ({ data }: MessageEvent<JobReply>) => {
          if ("stage" in data) {
            onProgress?.(data.stage, data.done);
          } else if ("value" in data) {
            resolve(data.value);
          } else {
            reject(new SinewError(data.kind, data.message));
          }
        };
        worker.postMessage(request);
      });
    } finally {
      finished.abort();
    }
  }
}

/** For what the user waits for. */
export const foreground = new Runner();

/** For the gallery, so that it delays nothing else. */
export const background = new Runner();
