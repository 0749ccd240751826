// A GLB that the library wrote, as three.js objects.
import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  Group,
  LoopOnce,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  SkinnedMesh,
  Texture,
  Vector3,
} from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

export interface Model {
  /** Never posed or drawn itself: each `Puppet` has a copy. */
  scene: Object3D;
  clips: AnimationClip[];
  box: Box3;
  /** The name of each node's parent. */
  parents: Map<string, string | undefined>;
}

/** KTX2 textures reach the download, but their decoder is too large for the page, which draws without them. */
const withoutKtx2 = { load: (_url: string, _done: unknown, _progress: unknown, fail: () => void) => fail() };

function makeLoader(): GLTFLoader {
  return new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setKTX2Loader(withoutKtx2 as unknown as KTX2Loader);
}

const isMesh = (node: Object3D): node is Mesh => node instanceof Mesh;

/** three.js changes names, and keeps the file's here. */
const nameOf = (node: Object3D | null) => node?.userData.name as string | undefined;

/** A sculpt without colours is drawn as clay, which shows on a light page and on a dark one. */
const clay = { color: 0xc08a68, roughness: 0.65 };

export async function loadModel(glb: Blob): Promise<Model> {
  const { scene, animations, parser } = await makeLoader().parseAsync(await glb.arrayBuffer(), "");
  const isColourless = !(parser.json as { materials?: unknown[] }).materials?.length;
  const parents = new Map<string, string | undefined>();
  scene.traverse((node) => {
    if (isMesh(node)) {
      if (isColourless && !node.geometry.hasAttribute("color")) {
        node.material = new MeshStandardMaterial(clay);
      }

      node.castShadow = true;
      node.frustumCulled = false; // Its bounds are those of one pose.
    } else {
      parents.set(nameOf(node) ?? "", nameOf(node.parent));
    }
  });
  scene.updateMatrixWorld(true);
  const box = new Box3().setFromObject(scene);
  return {
    scene,
    clips: animations,
    parents,
    box: box.isEmpty() ? new Box3(new Vector3(), new Vector3(1, 1, 1)) : box,
  };
}

export async function loadClips(glb: Blob): Promise<AnimationClip[]> {
  const withoutTextures = () => ({ name: "without-textures", loadTexture: () => Promise.resolve(new Texture()) });
  const loader = makeLoader().register(withoutTextures);
  return (await loader.parseAsync(await glb.arrayBuffer(), "")).animations;
}

/** Frees what the graphics device holds of the model. It can still be drawn again. */
export function release({ scene }: Model): void {
  scene.traverse((node) => {
    if (isMesh(node)) {
      node.geometry.dispose();
      for (const material of [node.material].flat()) {
        Object.values(material).forEach((value) => value instanceof Texture && value.dispose());
        material.dispose();
      }
    }
  });
}

/** A copy of a model that plays one clip. It stays in view as on a treadmill, however far the clip travels. */
export class Puppet {
  readonly object = new Group();
  readonly duration: number;
  /** Over the floor, in one run of the clip. */
  readonly travel = new Vector3();
  private readonly mixer: AnimationMixer;
  private readonly skins: SkinnedMesh[] = [];
  private readonly clip?: AnimationClip;

  constructor(model: Model, clip?: AnimationClip) {
    const body = clone(model.scene);
    body.traverse((node) => node instanceof SkinnedMesh && this.skins.push(node as SkinnedMesh));
    this.object.add(body);
    this.mixer = new AnimationMixer(body);
    this.clip = clip;
    this.duration = clip?.duration ?? 0;
    this.travel.copy(this.middleAt(this.duration).sub(this.middleAt(0)).setY(0));
  }

  pose(seconds: number): void {
    if (this.clip) {
      const action = this.mixer.clipAction(this.clip).reset().setLoop(LoopOnce, 1).play();
      action.clampWhenFinished = true;
      action.time = seconds;
      this.mixer.update(0);
      this.object.position.copy(this.travel).multiplyScalar(-seconds / (this.duration || 1));
    }
    this.object.updateMatrixWorld(true);
  }

  /** A few hundred points of the posed surface. */
  surfacePoints(): Vector3[] {
    const sizeOf = ({ geometry }: SkinnedMesh) => geometry.getAttribute("position").count;
    const stride = Math.ceil(this.skins.reduce((sum, skin) => sum + sizeOf(skin), 0) / 400);
    return this.skins.flatMap((skin) =>
      Array.from({ length: Math.ceil(sizeOf(skin) / stride) }, (_, i) =>
        skin.getVertexPosition(i * stride, new Vector3()).applyMatrix4(skin.matrixWorld),
      ),
    );
  }

  dispose(): void {
    this.object.removeFromParent();
    this.skins.forEach(({ skeleton }) => skeleton.dispose());
  }

  private middleAt(seconds: number): Vector3 {
    this.pose(seconds);
    const places = this.surfacePoints();
    return places.reduce((sum, place) => sum.add(place), new Vector3()).divideScalar(places.length || 1);
  }
}
