// Corrections to the rig. They are only notes for the library, which fits the skeleton again with them.
import { computed, signal } from "@preact/signals";
import type { Fit, Marker, Vector } from "sinew";
import { Matrix4, Quaternion, Vector3 } from "three";
import { character } from "./character.ts";
import { edit, type RigEdits, work } from "./work.ts";

/** A joint as it is drawn: in the rigged character's space, and where the user has put it. */
export interface Handle {
  joint: string;
  parent?: string;
  twin: string | null;
  place: Vector3;
  pinned: boolean;
  doubted: boolean;
}

export const pickedJoint = signal<string>();
export const mirrors = signal(true);
export const showsFingers = signal(false);

export const isFinger = (joint: string) => /Thumb|Index|Middle|Ring|Pinky/.test(joint);

function placementOf({ placement: { translation, rotation, scale } }: Fit): Matrix4 {
  return new Matrix4().compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));
}

export const handles = computed<Handle[]>(() => {
  const [fit, model] = [character.value?.fit, character.value?.model];
  if (!fit || !model) {
    return [];
  }
  const placement = placementOf(fit);
  const pins = new Map(work.value?.rig.markers.map(({ joint, position }) => [joint, position]));
  const doubted = new Set(fit.chains.filter((chain) => chain.doubted).map(({ joint }) => joint));
  const firsts = new Set(fit.chains.map(({ joint }) => joint));
  return fit.markers.map(({ joint, position, twin }) => {
    const parent = model.parents.get(joint);
    if (parent !== undefined && doubted.has(parent) && !firsts.has(joint)) {
      doubted.add(joint);
    }
    const place = new Vector3(...(pins.get(joint) ?? position)).applyMatrix4(placement);
    return { joint, parent, twin, place, pinned: pins.has(joint), doubted: doubted.has(joint) };
  });
});

/** Where the joint, and its twin, get to. The twin moves by the mirrored step, which also suits an uneven pose. */
export function moved(handle: Handle, by: Vector3): Map<string, Vector3> {
  const places = new Map([[handle.joint, handle.place.clone().add(by)]]);
  const twin = handles.peek().find(({ joint }) => joint === handle.twin);
  if (mirrors.peek() && twin) {
    places.set(twin.joint, twin.place.clone().add(new Vector3(-by.x, by.y, by.z)));
  }
  return places;
}

function editRig(change: (rig: RigEdits) => RigEdits, gesture?: string): void {
  const now = work.peek();
  if (now) {
    edit({ rig: change(now.rig) }, gesture);
  }
}

const rounded = (vector: Vector3) => vector.toArray().map((each) => Number(each.toPrecision(6))) as Vector;

export function pin(places: Map<string, Vector3>, gesture?: string): void {
  const fit = character.peek()?.fit;
  if (fit) {
    const back = placementOf(fit).invert();
    const pins: Marker[] = [...places].map(([joint, at]) => ({
      joint,
      position: rounded(at.clone().applyMatrix4(back)),
    }));
    editRig(
      (rig) => ({ ...rig, markers: [...rig.markers.filter(({ joint }) => !places.has(joint)), ...pins] }),
      gesture,
    );
  }
}

export function unpin({ joint, twin }: Handle): void {
  const freed = mirrors.peek() ? [joint, twin] : [joint];
  editRig((rig) => ({ ...rig, markers: rig.markers.filter((marker) => !freed.includes(marker.joint)) }));
}

/** A quarter turn about an axis of the stage. The pins go, since they were for limbs that now are others. */
export function turn(axis: Vector): void {
  const shown = character.peek();
  const turned = new Quaternion().setFromAxisAngle(new Vector3(...axis), -Math.PI / 2);
  const back = new Quaternion(...(shown?.fit?.placement.rotation ?? [0, 0, 0, 1])).invert().multiply(turned);
  const way = (x: number, y: number, z: number) =>
    new Vector3(x, y, z)
      .applyQuaternion(back)
      .toArray()
      .map((each) => Math.round(each * 1000) / 1000 + 0) as Vector;
  editRig((rig) => ({ ...rig, markers: [], up: way(0, 1, 0), front: way(0, 0, 1), accept: true }));
}

/** Without a template, the library chooses. */
export function chooseKind(template?: string): void {
  editRig((rig) => ({ ...rig, markers: [], template }));
}

export const acceptBestGuess = () => editRig((rig) => ({ ...rig, accept: true }));
export const forgetEdits = () => editRig(() => ({ markers: [] }));
