// The packed package, installed in a folder outside the checkout, as its users get it.
import { expect, test } from "@playwright/test";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import type * as Sinew from "../package/src/index.ts";
import { build, root, web } from "../tools/folders.ts";
import { distanceBetween, expectValid, runCommand, sameCharacter } from "./glb.ts";

let folder: string;
let sinew: typeof Sinew;

const read = (name: string) => readFileSync(join(folder, name));
const samples = (...names: string[]) => Object.fromEntries(names.map((name) => [name, read(name)]));
const triangle = { "triangle.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" };

function written({ files }: Sinew.Outcome, name: string): Uint8Array {
  expect(Object.keys(files)).toContain(name);
  return files[name] ?? new Uint8Array();
}

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "sinew-package-"));
  const { version } = JSON.parse(readFileSync(join(build, "package/package.json"), "utf8")) as { version: string };
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  execFileSync("npm", ["install", "--silent", "--offline", "--no-audit", join(build, `sinew-${version}.tgz`)], {
    cwd: folder,
  });
  writeFileSync(join(folder, "user.js"), 'export * from "sinew";');
  sinew = (await import(pathToFileURL(join(folder, "user.js")).href)) as typeof Sinew;
  cpSync(join(build, "samples"), folder, { recursive: true, filter: (path) => !path.includes("CMakeFiles") });
});

test.afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the manual's program makes what the command makes", async () => {
  const manual = readFileSync(join(root, "docs/reference/javascript.md"), "utf8");
  writeFileSync(join(folder, "manual.js"), /```js\n(.*?)```/s.exec(manual)?.[1] ?? "");
  execFileSync(process.execPath, ["manual.js"], { cwd: folder });
  runCommand(folder, "animate", "fox.obj", "idle", "walk+in-place", "--for", "godot", "-o", "native.glb");
  await expectValid(read("ready.glb"));
  expect(await distanceBetween(read("ready.glb"), read("native.glb"))).toBeLessThan(sameCharacter);
});

test("its types take a right recipe and refuse a wrong option", () => {
  const recipes = [
    'for: "godot", motions: [{ source: "walk", speed: 2 }]',
    'for: "godo"',
    'motions: [{ source: "walk", sped: 2 }]',
  ];
  const lines = recipes.map((members) => `void make({ input: "a.obj", output: "a.glb", ${members} }, {});`);
  writeFileSync(join(folder, "typed.ts"), ['import { make } from "sinew";', ...lines].join("\n"));
  const flags = ["--pretty", "false", "--noEmit", "--strict", "--module", "nodenext", "typed.ts"];
  const { stdout } = spawnSync(join(web, "node_modules/.bin/tsc"), flags, { cwd: folder, encoding: "utf8" });
  expect(stdout.match(/^\S+\(\d+/gm)).toEqual(["typed.ts(3", "typed.ts(4"]);
});

test("it lists the command's motions, and those that suit a body", async () => {
  const listed = runCommand(folder, "motions");
  const all = await sinew.motions();
  expect(all.length).toBeGreaterThan(20);
  expect(all.filter(({ name }) => !listed.includes(name))).toEqual([]);
  const suiting = (await sinew.motions(read("hero.glb"))).map(({ name }) => name);
  expect(suiting).toContain("wave");
  expect(suiting).not.toContain("fly");
});

test("it reads back each format that it writes", async () => {
  const chest = samples(...readdirSync(folder).filter((name) => name.startsWith("prop")));
  const { triangles } = (await sinew.make({ task: "convert", input: "prop.obj", output: "a.glb" }, chest)).character;
  for (const output of ["a.glb", "a.gltf", "a.fbx", "a.obj", "a.ply", "a.stl"]) {
    const { files } = await sinew.make({ task: "convert", input: "prop.obj", output }, chest);
    const again = await sinew.make({ task: "convert", input: output, output: "b.glb" }, files);
    expect(again.character.triangles, output).toBe(triangles);
    expect(
      again.warnings.filter(({ kind }) => kind === "missing-file"),
      output,
    ).toEqual([]);
  }
  const take = await sinew.make(
    { task: "convert", input: "hero.glb", clip: "Wave", output: "wave.bvh" },
    samples("hero.glb"),
  );
  expect(
    (await sinew.make({ task: "convert", input: "wave.bvh", output: "b.glb" }, take.files)).character.clips,
  ).toHaveLength(1);
});

test("it reads a mesh that is compressed with Draco", async () => {
  cpSync("/usr/share/assimp/models/glTF2/draco", folder, { recursive: true }); // From Debian's assimp-testmodels.
  const input = "2CylinderEngine.gltf";
  const { meshes, accessors } = JSON.parse(read(input).toString()) as {
    meshes: { primitives: { indices: number }[] }[];
    accessors: { count: number }[];
  };
  const corners = meshes
    .flatMap(({ primitives }) => primitives)
    .reduce((sum, { indices }) => sum + (accessors[indices]?.count ?? 0), 0);
  const made = await sinew.make({ task: "convert", input, output: "a.glb" }, samples(input, "2CylinderEngine.bin"));
  expect(made.character.triangles).toBe(corners / 3);
});

test("a bad file is refused with its place, and the next job runs", async () => {
  const recipe = { task: "convert", input: "triangle.obj", output: "a.glb" } as const;
  const refusal = sinew.make(recipe, { "triangle.obj": "v 0 0 0\nf 1 2 9\n" });
  await expect(refusal).rejects.toMatchObject({ kind: "bad-input" });
  await expect(refusal).rejects.toThrow(/^triangle\.obj:2:/);
  await expect(sinew.make(recipe, {})).rejects.toBeInstanceOf(sinew.SinewError);
  await expectValid(written(await sinew.make(recipe, triangle), "a.glb"));
});

test("progress cancels a job, and what it throws comes back", async () => {
  const rig = (onProgress: Sinew.Progress) =>
    sinew.make({ task: "rig", input: "fox.obj", output: "a.glb" }, samples("fox.obj"), { onProgress });
  await expect(rig(() => false)).rejects.toMatchObject({ kind: "cancelled" });
  await expect(
    rig(() => {
      throw new RangeError("mine");
    }),
  ).rejects.toThrow(RangeError);
});

test("the whole page is under 5 MB compressed", () => {
  const files = readdirSync(join(build, "page"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const bytes = files.reduce(
    (sum, { parentPath, name }) => sum + gzipSync(readFileSync(join(parentPath, name))).length,
    0,
  );
  expect(bytes).toBeLessThan(5e6);
});
