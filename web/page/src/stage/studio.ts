// The lights and the lens that the stage and the gallery share.
import {
  type Box3,
  DirectionalLight,
  HemisphereLight,
  NeutralToneMapping,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

export const threeQuarter = new Vector3(0.62, 0.24, 0.75).normalize();

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export interface Studio {
  renderer: WebGLRenderer;
  scene: Scene;
  camera: PerspectiveCamera;
  sun: DirectionalLight;
  /** Whether the processor draws, for want of a graphics device. */
  isSoftware: boolean;
}

/** Throws where the browser has no WebGL 2. */
export function makeStudio(): Studio {
  const renderer = new WebGLRenderer({ antialias: true, alpha: true });
  renderer.toneMapping = NeutralToneMapping;
  const context = renderer.getContext();
  const device = String(
    context.getParameter(
      context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER,
    ),
  );
  const isSoftware = /SwiftShader|llvmpipe|Basic Render/i.test(device);

  const scene = new Scene();
  const sun = new DirectionalLight(0xfff6ea, 1.9);
  sun.position.set(1, 3, 2);
  scene.add(sun, sun.target, new HemisphereLight(0xf2f6ff, 0x5c554e, isSoftware ? 1.7 : 0.6));
  if (!isSoftware) {
    // Metals need something to mirror, but filtering it takes a processor many seconds.
    const filter = new PMREMGenerator(renderer);
    scene.environment = filter.fromScene(new RoomEnvironment(), 0.04).texture;
    scene.environmentIntensity = 0.4;
    filter.dispose();
  }
  return { renderer, scene, camera: new PerspectiveCamera(24), sun, isSoftware };
}

/** Puts the camera as near as it can be in direction `from`, with `margin` times the box in view. */
export function frame(camera: PerspectiveCamera, box: Box3, from: Vector3, margin: number): Vector3 {
  const middle = box.getCenter(new Vector3());
  const half = box.getSize(new Vector3()).multiplyScalar(0.5);
  camera.position.copy(middle).add(from);
  camera.lookAt(middle);
  const reach = (x: number, y: number, z: number) => {
    const way = new Vector3(x, y, z).applyQuaternion(camera.quaternion);
    return Math.abs(way.x) * half.x + Math.abs(way.y) * half.y + Math.abs(way.z) * half.z;
  };
  const slope = Math.tan((camera.fov * Math.PI) / 360);
  const distance = (margin * Math.max(reach(0, 1, 0), reach(1, 0, 0) / camera.aspect)) / slope + 0.5 * reach(0, 0, 1);
  camera.position.copy(middle).addScaledVector(from, distance);
  camera.near = distance / 100;
  camera.far = distance * 30;
  camera.updateProjectionMatrix();
  camera.updateMatrixWorld();
  return middle;
}
