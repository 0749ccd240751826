// A moving thumbnail. Its frames are drawn once, side by side, so that playing it costs the same for any model.
import { type AnimationClip, Box3 } from "three";
import { type Model, Puppet } from "./model.ts";
import { frame, makeStudio, prefersStillness, type Studio, threeQuarter } from "./studio.ts";

export interface Film {
  strip: HTMLCanvasElement;
  frames: number;
  seconds: number;
}

const framesPerSecond = 20;
const widestStrip = 8192; // Pixels. Every browser has canvases of this width.

let studio: Studio | undefined;
let queue: Promise<unknown> = Promise.resolve();

function boxInMotion(puppet: Puppet, model: Model, times: number[]): Box3 {
  const box = new Box3();
  for (const time of times) {
    puppet.pose(time);
    puppet.surfacePoints().forEach((place) => box.expandByPoint(place));
  }
  return box.isEmpty() ? model.box : box;
}

async function draw(model: Model, clip: AnimationClip | undefined, signal: AbortSignal, side: number): Promise<Film> {
  signal.throwIfAborted();
  const { renderer, scene, camera, isSoftware } = (studio ??= makeStudio());
  const puppet = new Puppet(model, clip);
  const most = prefersStillness() ? 1 : isSoftware ? 8 : Math.floor(widestStrip / side);
  const frames = Math.max(1, Math.min(most, Math.round(puppet.duration * framesPerSecond)));
  const times = Array.from({ length: frames }, (_, i) => ((frames === 1 ? 0.4 : i) * puppet.duration) / frames);
  const strip = Object.assign(document.createElement("canvas"), { width: frames * side, height: side });
  try {
    renderer.setSize(side, side, false);
    frame(camera, boxInMotion(puppet, model, times), threeQuarter, 1.06);
    scene.add(puppet.object);
    for (const [i, time] of times.entries()) {
      puppet.pose(time);
      renderer.render(scene, camera);
      strip.getContext("2d")?.drawImage(renderer.domElement, i * side, 0);
      await new Promise((resolve) => setTimeout(resolve)); // The page must stay quick to answer.
      signal.throwIfAborted();
    }
  } finally {
    puppet.dispose();
  }
  return { strip, frames, seconds: puppet.duration };
}

export function drawFilm(
  model: Model,
  clip: AnimationClip | undefined,
  signal: AbortSignal,
  side = 168,
): Promise<Film> {
  const film = queue.then(() => draw(model, clip, signal, side));
  queue = film.catch(() => undefined);
  return film;
}
