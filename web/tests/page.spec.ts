import { expect } from "@playwright/test";
import { unzipSync, zipSync } from "fflate";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Vector3 } from "three";
import type { MarkerFile } from "../package/src/types.ts";
import { build } from "../tools/folders.ts";
import { distanceBetween, expectValid, readGlb, runCommand, sameCharacter } from "./glb.ts";
import { sample, test, type Visit } from "./visit.ts";

async function savedMarkers(visit: Visit): Promise<MarkerFile | undefined> {
  await visit.goTo("Download");
  return (JSON.parse((await visit.download("Save the recipe")).buffer.toString()) as { markers?: MarkerFile }).markers;
}

async function placeOf(glb: Uint8Array, joint: string): Promise<Vector3> {
  const node = (await readGlb(glb)).scene.getObjectByName(joint);
  expect(node, joint).toBeDefined();
  return node?.getWorldPosition(new Vector3()) ?? new Vector3();
}

test("the five steps give a valid file, and a recipe from which the command makes the same", async ({
  visit,
  page,
}, about) => {
  await visit.button(/^Hero/).click();
  await visit.expectPlaying("Walk");
  await expect(page.getByRole("definition").first()).toHaveText("Humanoid");
  const picture = page.getByRole("application");
  const clip = { x: 250, y: 130, width: 400, height: 430 }; // Clear of the controls that lie over it.
  await expect(picture).toBeVisible();
  const still = await page.screenshot({ clip });
  await visit.button("Play").click();
  await expect.poll(async () => Number(await page.getByLabel("Time").inputValue())).toBeGreaterThan(0);
  await expect.poll(async () => (await page.screenshot({ clip })).equals(still)).toBe(false);
  await visit.button("Pause").click();

  await visit.goTo("Download");
  const unmended = await visit.download("Download for Godot");

  await visit.goTo("Mend");
  await visit.button("Left knee").hover();
  const { x, y, width, height } = (await visit.button("Left knee").boundingBox()) ?? new DOMRect();
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2 - 16, { steps: 2 });
  await page.mouse.up();
  await expect(page.getByText("In the middle of the knee.")).toBeVisible();
  await visit.expectIdle();

  await visit.goTo("Animate");
  await page.getByRole("searchbox").fill("wave");
  const gallery = page.getByRole("group", { name: "Gallery" });
  await expect(gallery.getByRole("button", { name: "Walk", exact: true })).toHaveCount(0);
  await expect(gallery.locator("canvas").first()).toBeAttached();
  await gallery.getByRole("button", { name: "Wave", exact: true }).click();
  await visit.expectPlaying("Wave");
  await page.getByRole("slider", { name: "Speed", exact: true }).fill("1");
  await expect(page.getByText("2×")).toBeVisible();
  await visit.button("Keep it").click();
  await visit.button("Props and clothes").click();
  await visit.pick("Add a prop", sample("sword.glb"));
  await expect(page.getByRole("group", { name: "sword.glb" })).toBeVisible();

  await visit.goTo("Download");
  const { name, buffer } = await visit.download("Download for Godot");
  expect(name).toBe("hero_godot.glb");
  await expect(page.getByText("AnimationTree")).toBeVisible();
  await expectValid(buffer);
  for (const knee of ["LeftLowerLeg", "RightLowerLeg"]) {
    expect((await placeOf(buffer, knee)).y - (await placeOf(unmended.buffer, knee)).y).toBeGreaterThan(0.03);
  }
  expect((await readGlb(buffer)).animations.map((each) => each.name)).toEqual([
    "walk-loop",
    expect.stringMatching(/^wave/),
  ]);

  const folder = about.outputPath("sources");
  for (const [path, bytes] of Object.entries(unzipSync((await visit.download("Save it with its files")).buffer))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  expect(JSON.parse(readFileSync(join(folder, "hero_godot.json"), "utf8"))).toMatchObject({
    motions: ["walk", { source: "wave", speed: 2 }],
    hold: ["sword.glb"],
    for: "godot",
  });
  runCommand(folder, "make", "hero_godot.json");
  expect(await distanceBetween(buffer, readFileSync(join(folder, name)))).toBeLessThan(sameCharacter);
});

test("edits by keyboard are undone, and the work survives a reload without the network", async ({ visit, page }) => {
  await visit.button(/^Fox/).press("Enter");
  await visit.expectPlaying("Walk");
  await visit.goTo("Mend");
  await page.getByRole("switch", { name: "Mirror" }).press("Space");
  await visit.button("Head").press("ArrowUp");
  await visit.button("Head").press("ArrowUp");
  await visit.button("Left front wrist").press("ArrowUp");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await expect(visit.button("Undo")).toBeDisabled();
  await page.keyboard.press("Control+Shift+z");
  await page.keyboard.press("Control+y");
  await visit.expectStored("LeftFrontFoot");

  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  visit.stopHost();
  await page.reload();
  await expect(visit.button("Head")).toHaveClass(/pinned/);
  expect((await savedMarkers(visit))?.markers.map(({ joint }) => joint)).toEqual(["Head", "LeftFrontFoot"]);

  await visit.goTo("Mend");
  await visit.button("Turn left").click();
  await page.getByRole("combobox", { name: "Kind" }).selectOption("Four legs");
  const turned = await savedMarkers(visit);
  expect(turned).toMatchObject({ markers: [], template: "quadruped", up: [0, 1, 0], front: [-1, 0, 0] });
});

test("a zip's missing texture is named and can be added, and names stay text", async ({ visit, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  const material = "newmtl skin\nmap_Kd C:\\art\\<b>fur.png\n";
  const mesh =
    "mtllib a.mtl\nusemtl skin\n" +
    sample("fox.obj")
      .buffer.toString()
      .replace(/^(mtllib|usemtl).*$/gm, "");
  await visit.drop(
    "fox.zip",
    zipSync({ [`models/${name}.obj`]: Buffer.from(mesh), "models/a.mtl": Buffer.from(material) }),
  );
  await expect(page.getByRole("heading", { name: `${name}.obj` })).toBeVisible();
  await expect(page.getByText("needs the file <b>fur.png")).toBeVisible();
  const picture = readdirSync(join(build, "samples")).find((each) => each.endsWith(".png")) ?? "";
  await visit.pick("Add the file", sample(picture));
  await expect(page.getByText("needs the file")).toHaveCount(0);
  await visit.expectPlaying("Walk");
});

test("a bad or too large file leaves the work alone, and a job can be cancelled", async ({ visit, page }) => {
  await visit.pick("Choose files", sample("hero.glb"));
  await visit.expectPlaying("Walk");
  await expect(page.getByText("It came with a skeleton")).toBeVisible();
  const refusals = [
    ["broken.obj", Buffer.from("v 0 0 0\nf 1 2 9\n"), "broken.obj:2:"],
    ["notes.txt", Buffer.from("hello"), "notes.txt is not a model"],
    ["cut.zip", Buffer.from("PK"), "cut.zip: the zip is damaged"],
    ["scan.ply", 200_000_001, "up to 200 MB"],
  ] as const;
  for (const [name, content, message] of refusals) {
    await visit.drop(name, content);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.getByRole("heading", { name: "hero.glb" })).toBeVisible();
    await expect(visit.button("Undo")).toBeDisabled();
  }
  await visit.button("Dismiss").click();

  // The button is pressed as it appears, since the job might end before a click from outside arrives.
  await visit.goTo("Mend");
  await visit.expectIdle();
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      const cancel = document.querySelector<HTMLElement>(".activity button");
      if (cancel) {
        watcher.disconnect();
        cancel.click();
      }
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  await visit.button("Fit a new skeleton").click();
  await expect(page.getByRole("alert")).toContainText("You cancelled the job.");
  await visit.button("Try again").click();
  await expect(visit.button("Left knee")).toBeVisible();
});

test("a dropped motion plays, and each engine gets its own files", async ({ visit, page }, about) => {
  const folder = about.outputPath();
  runCommand(folder, "convert", join(build, "samples/hero.glb"), "--clip", "Wave", "-o", "greeting.bvh");
  await visit.pick("Choose files", sample("hero.glb"));
  await visit.expectPlaying("Walk");
  await visit.drop("greeting.bvh", readFileSync(join(folder, "greeting.bvh")));
  await visit.expectPlaying("greeting");
  await visit.button("Keep it").click();
  await visit.button("Remove Walk").click();

  await visit.goTo("Download");
  const downloadFor = async (engine: string) => {
    await page.getByRole("radio", { name: engine }).check();
    return visit.download(`Download for ${engine}`);
  };
  const unity = await downloadFor("Unity");
  writeFileSync(join(folder, unity.name), unity.buffer);
  expect(runCommand(folder, "info", "hero_unity.fbx")).toContain("greeting");
  expect(Object.keys(unzipSync((await downloadFor("Unreal")).buffer))).toEqual(
    expect.arrayContaining(["hero_unreal.fbx", "hero_unreal@greeting.fbx"]),
  );
  const forWeb = await downloadFor("Web");
  expect((await readGlb(forWeb.buffer)).animations.map(({ name }) => name)).toEqual(["Walk", "Wave", "greeting"]);
  const avatar = await downloadFor("VRM");
  expect(avatar.buffer.includes("VRMC_vrm")).toBe(true);
  await expectValid(avatar.buffer);
});
