// Times the main job in WebAssembly and in the native command on one thread, and weighs the page.
// The times are the processor's, so that other work on the machine matters little: node web/tools/benchmark.ts [RUNS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { make } from "../package/src/index.ts";
import { build, command } from "./folders.ts";

const runs = Number(process.argv[2] ?? 5);
const motions = ["idle", "walk", "run"];

function filesIn(folder: string, recursive: boolean): Map<string, Buffer> {
  const entries = readdirSync(folder, { recursive, withFileTypes: true }).filter((entry) => entry.isFile());
  return new Map(entries.map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name))]));
}

const samples = filesIn(join(build, "samples"), false);
const scratch = mkdtempSync(join(tmpdir(), "sinew-benchmark-"));

/** Of this thread alone, since others compile the code in the background. */
async function webSeconds(input: string): Promise<number> {
  const before = process.threadCpuUsage();
  await make({ input, motions, for: "godot", output: "out.glb" }, samples);
  const { user, system } = process.threadCpuUsage(before);
  return (user + system) / 1e6;
}

function nativeSeconds(input: string): number {
  const words = [
    command,
    "animate",
    join(build, "samples", input),
    ...motions,
    "--for",
    "godot",
    "--no-plugins",
    "-o",
    "out.glb",
  ];
  const script = 'TIMEFORMAT="%U %S"; { time "$@" &>/dev/null; } 2>&1';
  const env = { ...process.env, SINEW_THREADS: "1", LC_ALL: "C" };
  const times = execFileSync("bash", ["-c", script, "-", ...words], { cwd: scratch, env, encoding: "utf8" });
  return times.split(" ").reduce((sum, time) => sum + Number(time), 0);
}

console.log("| Sample | Native | WebAssembly | Ratio | Its first run |\n|---|---|---|---|---|");
for (const input of ["hero.obj", "fox.obj", "dragon.obj", "ant.obj"]) {
  const [web, native]: [number[], number[]] = [[], []];
  for (let run = 0; run < runs; ++run) {
    web.push(await webSeconds(input));
    native.push(nativeSeconds(input));
  }
  const [best, nativeBest] = [Math.min(...web), Math.min(...native)];
  const seconds = (time = 0) => `${time.toFixed(2)} s`;
  console.log(
    `| ${input} | ${seconds(nativeBest)} | ${seconds(best)} | ${(best / nativeBest).toFixed(1)} | ${seconds(web[0])} |`,
  );
}
rmSync(scratch, { recursive: true });

const bytes = [...filesIn(join(build, "page"), true).values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
console.log(`\nThe whole page is ${(bytes / 1e6).toFixed(1)} MB with gzip.`);
