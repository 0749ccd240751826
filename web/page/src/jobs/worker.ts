// Runs the package's functions away from the page's own thread.
import * as sinew from "sinew";

export type Blobs = Record<string, Blob>;

async function read(files: Blobs): Promise<sinew.InputFiles> {
  const entries = Object.entries(files).map(async ([name, blob]) => [name, await blob.arrayBuffer()] as const);
  return new Map(await Promise.all(entries));
}

let lastStage = "";
let lastDone = 0;

function onProgress(stage: string, done: number): void {
  if (stage !== lastStage || Math.abs(done - lastDone) >= 0.02) {
    [lastStage, lastDone] = [stage, done];
    reply({ stage, done });
  }
}

const jobs = {
  catalogue: sinew.catalogue,
  recipeFile: sinew.recipeFile,
  motions: async (character: Blob) => sinew.motions(await character.arrayBuffer()),
  async make(recipe: sinew.Recipe, files: Blobs, measure: boolean) {
    const outcome = await sinew.make(recipe, await read(files), { onProgress, measure });
    const written = Object.entries(outcome.files).map(([name, bytes]) => [name, new Blob([bytes])] as const);
    return { ...outcome, files: Object.fromEntries(written) };
  },
};

export type Jobs = typeof jobs;
export interface JobRequest {
  module: WebAssembly.Module;
  job: keyof Jobs;
  parameters: unknown[];
}
export type JobReply =
  { stage: string; done: number } | { value: unknown } | { kind: sinew.ErrorKind; message: string };

function reply(message: JobReply): void {
  self.postMessage(message);
}

self.onmessage = async ({ data }: MessageEvent<JobRequest>) => {
  try {
    sinew.useCompiled(data.module);
    reply({ value: await (jobs[data.job] as (...parameters: unknown[]) => Promise<unknown>)(...data.parameters) });
  } catch (error) {
    const kind = error instanceof sinew.SinewError ? error.kind : "failed";
    reply({ kind, message: error instanceof Error ? error.message : String(error) });
  }
};
