// Judging a GLB, without Sinew.
import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { AnimationMixer, Box3, type Object3D, SkinnedMesh, Texture, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { command } from "../tools/folders.ts";

const validator = createRequire(import.meta.url)("gltf-validator") as {
  validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: { severity: number }[] } }>;
};

export async function expectValid(glb: Uint8Array): Promise<void> {
  const { issues } = await validator.validateBytes(new Uint8Array(glb));
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
}

export function runCommand(folder: string, ...words: string[]): string {
  return execFileSync(command, words, { cwd: folder, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** As three.js reads it, but for the textures, which Node.js cannot decode. */
export function readGlb(glb: Uint8Array) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: "no-textures", loadTexture: () => Promise.resolve(new Texture()) }));
  return loader.parseAsync(new Uint8Array(glb).buffer, "");
}

function surfaceOf(scene: Object3D): Vector3[] {
  const points: Vector3[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((node) => {
    if (node instanceof SkinnedMesh) {
      const mesh = node as SkinnedMesh;
      for (let i = 0; i < mesh.geometry.getAttribute("position").count; i += 7) {
        points.push(mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld));
      }
    }
  });
  return points;
}

/** The names, and the surface at rest and at two moments of each clip. */
async function describe(glb: Uint8Array) {
  const { scene, animations } = await readGlb(glb);
  const nodes: string[] = [];
  scene.traverse(({ name }) => nodes.push(name));
  const surfaces = [surfaceOf(scene)];
  for (const clip of animations) {
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(clip).play();
    for (const share of [0.2, 0.7]) {
      mixer.setTime(share * clip.duration);
      surfaces.push(surfaceOf(scene));
    }
    mixer.stopAllAction();
  }
  return { nodes, clips: animations.map(({ name, duration }) => [name, duration.toFixed(2)]), surfaces };
}

/** The mean distance between the two moving surfaces at the worst moment, as a share of the character's size. */
export async function distanceBetween(one: Uint8Array, other: Uint8Array): Promise<number> {
  const [a, b] = [await describe(one), await describe(other)];
  expect(a.nodes).toEqual(b.nodes);
  expect(a.clips).toEqual(b.clips);
  expect(a.surfaces[0]?.length).toBeGreaterThan(100);
  expect(a.surfaces[0]?.length).toBe(b.surfaces[0]?.length);
  const size = new Box3()
    .setFromPoints(a.surfaces[0] ?? [])
    .getSize(new Vector3())
    .length();
  const means = a.surfaces.map(
    (points, k) =>
      points.reduce((sum, point, i) => sum + point.distanceTo(b.surfaces[k]?.[i] ?? point), 0) / points.length,
  );
  return Math.max(...means) / size;
}

/** The two builds have other mathematics libraries, so their results differ slightly. */
export const sameCharacter = 0.005;
