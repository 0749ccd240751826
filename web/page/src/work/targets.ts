// Where a character can go, with the next steps there. docs/engines.md has the same at length.
import type { RecipeOptions } from "sinew";

export interface Target {
  label: string;
  extension: string;
  options: RecipeOptions;
  nextSteps: string[];
  code?: string;
}

export type TargetName = "godot" | "unity" | "unreal" | "web" | "vrm";

export const targets: Record<TargetName, Target> = {
  godot: {
    label: "Godot",
    extension: ".glb",
    options: { for: "godot" },
    nextSteps: [
      "Put the file in your project. Its scene has a skeleton and an AnimationPlayer, in which the loops already loop.",
      "For clips that travel, add an AnimationTree and set its root motion track to the bone Root.",
      "To share clips among people, give the skeleton a BoneMap with SkeletonProfileHumanoid in the import settings.",
    ],
  },
  unity: {
    label: "Unity",
    extension: ".fbx",
    options: { for: "unity" },
    nextSteps: [
      "Put the file in Assets. On its Rig tab choose Humanoid, or Generic with Root as the root node for a creature.",
      "On its Animation tab, tick Loop Time for each clip that loops.",
      "Put the clips in an Animator Controller, and tick Apply Root Motion.",
    ],
  },
  unreal: {
    label: "Unreal",
    extension: ".fbx",
    options: { for: "unreal", "split-clips": true },
    nextSteps: [
      "Import the file without an @ in its name as a skeletal mesh.",
      "Import each of the other files onto its skeleton, without the mesh.",
      "Tick Enable Root Motion in each clip that travels.",
    ],
  },
  web: {
    label: "Web",
    extension: ".glb",
    options: { for: "web" },
    nextSteps: ["The file is compressed, so give your loader the meshopt decoder. In three.js:"],
    code: `const gltf = await new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .loadAsync(url);
const mixer = new AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations[0]).play();`,
  },
  vrm: {
    label: "VRM",
    extension: ".vrm",
    options: {},
    nextSteps: [
      "Open the file in any program that takes VRM 1.0 avatars. Only a humanoid can become one.",
      "VRM reads each permission that you do not give as refused. Give them under More options, with Vrm meta.",
    ],
  },
};
