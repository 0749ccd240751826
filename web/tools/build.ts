// Makes the npm package and the page in build/web, from the WebAssembly and the samples that CMake left there.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build as buildPage } from "vite";
import type { Recipe } from "../package/src/types.ts";
import { build, root, web } from "./folders.ts";
import { optionTypes } from "./option-types.ts";

const built = join(web, "package/src/built");
cpSync(join(build, "wasm"), built, { recursive: true });
const sinew = await import("../package/src/index.ts");

/** The terms of the libraries in the WebAssembly, as Debian states them. */
function libraryLicences(): string {
  const packages = `libdraco-dev libeigen3-dev libfast-float-dev libfmt-dev libglm-dev libhwy-dev libmeshoptimizer-dev
    libsimdjson-dev libstb-dev libutfcpp-dev libwebp-dev nlohmann-json3-dev zlib1g-dev`.split(/\s+/);
  const texts = packages.map((name) => {
    const file = `/usr/share/doc/${name}/copyright`;
    return `== ${name}\n\n${existsSync(file) ? readFileSync(file, "utf8") : "See this package of Debian's.\n"}`;
  });
  return [readFileSync(join(root, "LICENSE"), "utf8"), ...texts].join("\n");
}

function pack(): void {
  const folder = join(build, "package");
  rmSync(folder, { recursive: true, force: true });
  execFileSync(join(web, "node_modules/.bin/tsc"), ["--project", join(web, "package")], { stdio: "inherit" });
  cpSync(join(build, "wasm"), join(folder, "built"), { recursive: true });
  cpSync(join(web, "package/README.md"), join(folder, "README.md"));
  writeFileSync(join(folder, "LICENSE"), libraryLicences());

  const header = readFileSync(join(root, "include/sinew/version.h"), "utf8");
  const version = [...header.matchAll(/SINEW_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)$/gm)].map((part) => part[1]).join(".");
  const manifest = JSON.parse(readFileSync(join(web, "package/package.json"), "utf8")) as object;
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", build], { cwd: folder });
}

/** Each sample as one small file, and each character also walking, for its card. */
async function prepareSamples(): Promise<void> {
  const from = join(build, "samples");
  const to = join(web, "page/src/built");
  const entries = readdirSync(from, { withFileTypes: true }).filter((entry) => entry.isFile());
  const files = new Map(entries.map(({ name }) => [name, readFileSync(join(from, name))]));
  const write = async (name: string, recipe: Omit<Recipe, "output">) => {
    const made = await sinew.make({ ...recipe, compress: true, output: "out.glb" }, files);
    writeFileSync(join(to, name), made.files[recipe.lod ? "out_LOD1.glb" : "out.glb"] ?? "");
  };
  rmSync(to, { recursive: true, force: true });
  mkdirSync(to);
  for (const name of ["hero", "fox", "dragon", "ant"]) {
    const input = `${name}.obj`;
    await write(`${name}.glb`, { input, task: "convert" });
    await write(`${name}-card.glb`, { input, motions: ["walk"], lod: "0.25" });
  }
  for (const name of ["sword.glb", "cape.glb"]) {
    cpSync(join(from, name), join(to, name));
  }
}

writeFileSync(join(built, "options.ts"), optionTypes((await sinew.catalogue()).options));
pack();
await prepareSamples();
await buildPage({ configFile: join(web, "vite.config.ts"), logLevel: "warn" });
writeFileSync(join(build, "page/licences-of-the-core.txt"), libraryLicences());
