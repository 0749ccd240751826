import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { build, web } from "./tools/folders.ts";

const outDir = join(build, "page");

/** Tells the service worker which files the page has. */
const listFiles: Plugin = {
  name: "list-files",
  apply: "build",
  closeBundle() {
    const files = ["./", ...readdirSync(join(outDir, "assets")).map((name) => `assets/${name}`)];
    const page = readFileSync(join(outDir, "index.html"));
    const version = createHash("sha256").update(files.join()).update(page).digest("hex").slice(0, 12);
    const worker = join(outDir, "offline.js");
    writeFileSync(worker, `const SITE = ${JSON.stringify({ version, files })};\n${readFileSync(worker, "utf8")}`);
  },
};

export default defineConfig({
  root: join(web, "page"),
  base: "./", // The folder may lie anywhere on its host.
  resolve: { alias: { sinew: join(web, "package/src/index.ts") } },
  worker: { format: "es", rolldownOptions: { checks: { bundlerTimings: false } } },
  plugins: [listFiles],
  build: {
    outDir,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    license: { fileName: "licences-of-the-page.txt" },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: { index: join(web, "page/index.html"), offline: join(web, "page/src/offline.ts") },
      output: { entryFileNames: ({ name }) => (name === "offline" ? "offline.js" : "assets/[name]-[hash].js") },
    },
  },
});
