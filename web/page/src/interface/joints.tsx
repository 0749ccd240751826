// The skeleton over the picture. Each joint is a button, so it can be moved by the pointer or by the keyboard.
import { useSignal } from "@preact/signals";
import { Vector2, type Vector3 } from "three";
import type { Stage } from "../stage/stage.ts";
import { type Handle, handles, isFinger, moved, pickedJoint, pin, showsFingers } from "../work/mending.ts";
import { jointInWords } from "./guide.tsx";

const nudges: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const nudgePixels = 3;
const clickPixels = 3; // A pointer that moves less than this has only clicked.

interface Drag {
  from: Vector2;
  places?: Map<string, Vector3>;
}

export function Joints({ stage }: { stage: Stage }) {
  const drag = useSignal<Drag | undefined>(undefined);
  const shown = handles.value.filter(({ joint }) => showsFingers.value || !isFinger(joint));
  const points = new Map(
    shown.map(({ joint, place }) => [joint, stage.toScreen(drag.value?.places?.get(joint) ?? place)]),
  );
  const pointerAt = (event: PointerEvent) => new Vector2(event.clientX, event.clientY);

  const eventsOf = (handle: Handle) => ({
    onFocus: () => (pickedJoint.value = handle.joint),
    onPointerDown(event: PointerEvent) {
      if (event.button === 0) {
        (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
        pickedJoint.value = handle.joint;
        drag.value = { from: pointerAt(event) };
      }
    },
    onPointerMove(event: PointerEvent) {
      const pixels = drag.value && pointerAt(event).sub(drag.value.from);
      if (drag.value && pixels && (drag.value.places || pixels.length() >= clickPixels)) {
        drag.value = { ...drag.value, places: moved(handle, stage.stepAcross(handle.place, pixels)) };
      }
    },
    onPointerUp() {
      if (drag.value?.places) {
        pin(drag.value.places);
      }
      drag.value = undefined;
    },
    onPointerCancel: () => (drag.value = undefined),
    onKeyDown(event: KeyboardEvent) {
      const way = nudges[event.key];
      if (way) {
        event.preventDefault();
        const pixels = new Vector2(...way).multiplyScalar(event.shiftKey ? 5 * nudgePixels : nudgePixels);
        pin(moved(handle, stage.stepAcross(handle.place, pixels)), `nudge ${handle.joint}`);
      }
    },
  });

  return (
    <div class="joints" role="group" aria-label="Joints" data-viewpoint={stage.viewpoint.value}>
      <svg aria-hidden="true">
        {["edge", "bone"].map((layer) =>
          shown.map(({ joint, parent, doubted }) => {
            const [from, to] = [points.get(parent ?? ""), points.get(joint)];
            return (
              from &&
              to && (
                <line
                  key={joint}
                  class={`${layer} ${doubted ? "doubted" : ""}`}
                  x1={from.x}
                  y1={from.y}
                  x2={to.x}
                  y2={to.y}
                />
              )
            );
          }),
        )}
      </svg>
      {shown.map((handle) => {
        const { joint, pinned, doubted } = handle;
        const { x, y } = points.get(joint) ?? new Vector2();
        return (
          <button
            key={joint}
            class={`joint ${pinned ? "pinned" : doubted ? "doubted" : ""} ${isFinger(joint) || joint.endsWith("_End") ? "small" : ""}`}
            style={{ left: x, top: y }}
            aria-label={jointInWords(joint)}
            aria-pressed={pickedJoint.value === joint}
            title={jointInWords(joint)}
            {...eventsOf(handle)}
          />
        );
      })}
    </div>
  );
}
