// The large picture of the character. It is drawn only while something moves.
import { signal } from "@preact/signals";
import { type AnimationClip, Box3, Plane, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Floor } from "./floor.ts";
import { type Model, Puppet, release } from "./model.ts";
import { frame, makeStudio, prefersStillness, threeQuarter } from "./studio.ts";

export const views = {
  Angle: threeQuarter,
  Front: new Vector3(0, 0.02, 1),
  Side: new Vector3(1, 0.02, 0),
  Top: new Vector3(0, 1, 0.001),
};

/** Without a graphics device, drawing any more often would starve the worker. */
const softwareFrameMilliseconds = 100;

export class Stage {
  readonly plays = signal(!prefersStillness());
  readonly seconds = signal(0);
  readonly duration = signal(0);
  /** Changes whenever a place in space gets another place on the screen. */
  readonly viewpoint = signal(0);

  private readonly studio = makeStudio();
  private readonly floor = new Floor();
  private readonly controls = new OrbitControls(this.studio.camera, this.studio.renderer.domElement);
  private readonly size = new Vector2(1, 1);
  private box = new Box3(new Vector3(), new Vector3(1, 1, 1));
  private model?: Model;
  private puppet?: Puppet;
  private view?: Vector3 = threeQuarter; // Until the user moves the camera.
  private laps = 0;
  private lastDrawn = 0;
  private isStale = true;

  constructor() {
    const { renderer, scene, sun, isSoftware } = this.studio;
    renderer.setPixelRatio(isSoftware ? 1 : Math.min(devicePixelRatio, 2));
    renderer.shadowMap.enabled = sun.castShadow = true;
    sun.shadow.mapSize.setScalar(1024);
    sun.shadow.radius = 4;
    scene.add(this.floor);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("start", () => (this.view = undefined));
    this.controls.addEventListener("change", () => this.noteViewpoint());
    this.canvas.addEventListener("webglcontextrestored", () => (this.isStale = true));
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    renderer.setAnimationLoop((now) => this.draw(now));
  }

  get canvas(): HTMLCanvasElement {
    return this.studio.renderer.domElement;
  }

  /** Without a clip, the model stands in its rest pose. */
  show(model?: Model, clip?: AnimationClip): void {
    this.puppet?.dispose();
    if (this.model && this.model !== model) {
      release(this.model);
    }
    if (model && model !== this.model) {
      this.placeAround(model.box, !this.model);
    }
    this.model = model;
    this.puppet = model && new Puppet(model, clip);
    if (this.puppet) {
      this.studio.scene.add(this.puppet.object);
    }
    this.duration.value = this.puppet?.duration ?? 0;
    this.seek(0);
  }

  seek(seconds: number): void {
    this.seconds.value = seconds;
    this.isStale = true;
  }

  look(from: Vector3): void {
    this.view = from;
    this.controls.target.copy(frame(this.studio.camera, this.box, from, 1.3));
    this.controls.update();
    this.noteViewpoint();
  }

  /** For the keyboard: radians around the model, radians over it, and a factor on the distance. */
  orbit(around: number, over: number, zoom: number): void {
    this.view = undefined;
    this.controls.rotateLeft(around);
    this.controls.rotateUp(over);
    this.controls.dollyIn(zoom);
  }

  /** In CSS pixels from the top left. */
  toScreen(place: Vector3): Vector2 {
    const { x, y } = place.clone().project(this.studio.camera);
    return new Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.size);
  }

  /** The step in space that takes `place` so many pixels across the screen, and no nearer or further. */
  stepAcross(place: Vector3, pixels: Vector2): Vector3 {
    const { camera } = this.studio;
    const { x, y } = this.toScreen(place).add(pixels).divide(this.size);
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(2 * x - 1, 1 - 2 * y), camera);
    const plane = new Plane().setFromNormalAndCoplanarPoint(camera.getWorldDirection(new Vector3()), place);
    return caster.ray.intersectPlane(plane, new Vector3())?.sub(place) ?? new Vector3();
  }

  private placeAround(box: Box3, isNew: boolean): void {
    const { sun } = this.studio;
    const middle = box.getCenter(new Vector3());
    const reach = box.getSize(new Vector3()).length();
    const hasMoved = this.box.min.distanceTo(box.min) + this.box.max.distanceTo(box.max) > 0.2 * reach;
    this.box = box;
    this.floor.position.copy(middle).setY(box.min.y);
    this.floor.scale.setScalar(2.4 * reach);
    sun.target.position.copy(middle);
    sun.position.set(0.5, 1.8, 1).multiplyScalar(reach).add(middle);
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 5 * reach,
    });
    sun.shadow.camera.updateProjectionMatrix();
    if (isNew || hasMoved) {
      this.look(this.view ?? threeQuarter);
    }
  }

  private resize(): void {
    const { renderer, camera } = this.studio;
    if (this.canvas.clientHeight > 0) {
      this.size.set(this.canvas.clientWidth, this.canvas.clientHeight);
      renderer.setSize(this.size.x, this.size.y, false);
      camera.aspect = this.size.x / this.size.y;
      camera.updateProjectionMatrix();
      if (this.view) {
        this.look(this.view);
      }
      this.noteViewpoint();
    }
  }

  private noteViewpoint(): void {
    this.studio.camera.updateMatrixWorld();
    this.viewpoint.value = this.viewpoint.peek() + 1;
    this.isStale = true;
  }

  private draw(now: number): void {
    const { renderer, scene, camera, isSoftware } = this.studio;
    const duration = this.duration.peek();
    const moves = this.plays.peek() && duration > 0;
    const passed = now - this.lastDrawn;
    if (!this.canvas.isConnected || !(moves || this.isStale) || (isSoftware && passed < softwareFrameMilliseconds)) {
      return;
    }
    if (moves) {
      const seconds = this.seconds.peek() + Math.min(passed / 1000, 0.25);
      this.laps += Math.floor(seconds / duration);
      this.seconds.value = seconds % duration;
    }
    if (this.puppet) {
      const { x, z } = this.puppet.travel.clone().multiplyScalar(this.laps + this.seconds.peek() / (duration || 1));
      this.floor.slide(x, z);
      this.puppet.pose(this.seconds.peek());
    }
    this.floor.visible = !!this.puppet;
    renderer.render(scene, camera);
    this.lastDrawn = now;
    this.isStale = false;
  }
}
