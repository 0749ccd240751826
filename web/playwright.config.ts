import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build } from "./tools/folders.ts";

const onPath = (name: string) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

// The limits only end a test that hangs: without a graphics device, and beside other work, the page is slow.
export default defineConfig({
  testDir: "tests",
  outputDir: join(build, "test-results"),
  timeout: 600_000,
  expect: { timeout: 180_000 },
  workers: 1,
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 650 }, // A small laptop's.
    contextOptions: { reducedMotion: "reduce" }, // The page then draws only when something changes.
    actionTimeout: 180_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.SINEW_CHROMIUM ?? onPath("chromium"),
      args: ["--enable-unsafe-swiftshader", "--disable-quic"],
    },
  },
});
