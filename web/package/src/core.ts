// Starts the WebAssembly, and passes requests and files to binding.cpp.
import createCore, { type Core } from "./built/core.js";
import { type ErrorKind, SinewError } from "./error.ts";
import type { Files, InputFiles, Progress } from "./types.ts";

type Answer<Value> = { value: Value } | { error: { kind: ErrorKind; message: string } };

let compiled: Promise<WebAssembly.Module> | undefined;
let started: Promise<Core> | undefined;

async function readAndCompile(): Promise<WebAssembly.Module> {
  const url = new URL("./built/core.wasm", import.meta.url);
  if (url.protocol === "file:") {
    const name = "node:fs/promises"; // Not a literal, so that bundlers leave it alone.
    const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
      readFile(file: URL): Promise<Uint8Array<ArrayBuffer>>;
    };
    return WebAssembly.compile(await files.readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new SinewError("io", `${url.href}: the server answered ${response.status}`);
  }
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Fetches and compiles the WebAssembly, once. The other functions do so by themselves. */
export function compile(): Promise<WebAssembly.Module> {
  compiled ??= readAndCompile().catch((error: unknown) => {
    compiled = undefined; // The network may be back for the next call.
    throw error;
  });
  return compiled;
}

/** Uses what `compile` gave on another thread, so that a new worker starts at once. */
export function useCompiled(module: WebAssembly.Module): void {
  compiled = Promise.resolve(module);
}

function instantiate(module: WebAssembly.Module): Promise<Core> {
  return new Promise((resolve, reject) => {
    createCore({
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(module, imports).then(done, reject);
      },
    }).then(resolve, reject);
  });
}

/** Pointers come back as signed numbers, and memory can grow past 2 GB. */
function withText(core: Core, text: string, use: (pointer: number) => number): number {
  const pointer = core.stringToNewUTF8(text);
  const result = use(pointer) >>> 0;
  core._free(pointer);
  return result;
}

function bytesOf(name: string, content: unknown): Uint8Array {
  if (ArrayBuffer.isView(content)) {
    return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  }
  if (content instanceof ArrayBuffer) {
    return new Uint8Array(content);
  }
  if (typeof content === "string") {
    return new TextEncoder().encode(content);
  }
  throw new SinewError("bad-argument", `${name}: a file's content must be bytes or a string`);
}

function exchange<Value>(core: Core, request: string, inputs: [string, Uint8Array][]): [Answer<Value>, Files] {
  for (const [name, bytes] of inputs) {
    const at = withText(core, name, (pointer) => core._sinew_input(pointer, bytes.length));
    core.HEAPU8.set(bytes, at);
  }
  const text = core.UTF8ToString(withText(core, request, (pointer) => core._sinew_call(pointer)));
  const answer = JSON.parse(text) as Answer<Value> & { outputs?: { name: string; size: number }[] };
  const outputs = (answer.outputs ?? []).map(({ name, size }) => {
    const at = withText(core, name, (pointer) => core._sinew_output(pointer));
    return [name, core.HEAPU8.slice(at, at + size)] as const;
  });
  core._sinew_release();
  return [answer, Object.fromEntries(outputs)];
}

export async function call<Value>(
  request: { method: string; recipe?: string; measure?: boolean },
  files: InputFiles = {},
  onProgress?: Progress,
): Promise<{ value: Value; files: Files }> {
  const entries = files instanceof Map ? [...files] : Object.entries(files);
  const inputs = entries.map(([name, content]): [string, Uint8Array] => [name, bytesOf(name, content)]);
  const module = await compile();
  const starting = (started ??= instantiate(module));
  const core = await starting;
  if (started !== starting) {
    return call(request, files, onProgress); // A call that waited beside this one has crashed.
  }

  const thrown: unknown[] = []; // By the caller's function, and kept out of the C++.
  core.onProgress = (stage, done) => {
    try {
      return onProgress?.(stage, done) !== false;
    } catch (error) {
      thrown.push(error);
      return false;
    }
  };
  let answer: Answer<Value>, outputs: Files;
  try {
    [answer, outputs] = exchange<Value>(core, JSON.stringify(request), inputs);
  } catch (error) {
    started = undefined; // Its memory can no longer be trusted.
    const cause = error instanceof Error ? error.message : "it has run out of memory";
    throw new SinewError("failed", `the job was stopped: ${cause}`);
  }
  if (thrown.length > 0) {
    throw thrown[0];
  }
  if ("error" in answer) {
    throw new SinewError(answer.error.kind, answer.error.message);
  }
  return { value: answer.value, files: outputs };
}
