import { signal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Stage, views } from "../stage/stage.ts";
import { character, setback, tryAgain } from "../work/character.ts";
import { playing } from "../work/motions.ts";
import { canUndo, step, undo } from "../work/work.ts";
import { IconButton } from "./controls.tsx";
import { Joints } from "./joints.tsx";

/** While mending, the character stands still unless this is on. */
export const testsMotion = signal(false);

let made: Stage | null | undefined;

/** Null where the browser has no WebGL, and the page then works without its picture. */
function theStage(): Stage | null {
  try {
    made = made === undefined ? new Stage() : made;
  } catch {
    made = null;
  }
  return made;
}

const showsJoints = () => step.value === "Mend" && !testsMotion.value;

const cameraKeys: Partial<Record<string, Parameters<Stage["orbit"]>>> = {
  ArrowLeft: [-0.15, 0, 1],
  ArrowRight: [0.15, 0, 1],
  ArrowUp: [0, -0.15, 1],
  ArrowDown: [0, 0.15, 1],
  "+": [0, 0, 0.85],
  "=": [0, 0, 0.85],
  "-": [0, 0, 1 / 0.85],
};

function Transport({ stage, title }: { stage: Stage; title: string }) {
  const { plays, seconds, duration } = stage;
  const scrub = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    plays.value = false;
    stage.seek(currentTarget.valueAsNumber);
  };
  return (
    <div class="transport floating" role="group" aria-label={`Playing ${title}`}>
      <IconButton
        icon={plays.value ? "pause" : "play"}
        label={plays.value ? "Pause" : "Play"}
        onClick={() => (plays.value = !plays.value)}
      />
      <b>{title}</b>
      <input type="range" aria-label="Time" max={duration.value} step="any" value={seconds.value} onInput={scrub} />
      <span class="hint">{duration.value.toFixed(1)} s</span>
    </div>
  );
}

function Picture({ stage }: { stage: Stage }) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => holder.current?.append(stage.canvas), []);
  useSignalEffect(() => {
    // The last character goes on playing until the next one's clip is made.
    const played = showsJoints() || !character.value ? undefined : playing.value;
    stage.show((played?.character ?? character.value)?.model, played?.clip);
  });
  const mends = showsJoints();
  const isUpright = character.value?.fit?.template === "humanoid";
  useEffect(() => stage.look(mends && isUpright ? views.Front : views.Angle), [mends]);
  const onKeyDown = (event: KeyboardEvent) => {
    const move = event.ctrlKey || event.metaKey ? undefined : cameraKeys[event.key];
    if (move) {
      event.preventDefault();
      stage.orbit(...move);
    }
  };
  return (
    <>
      <div
        ref={holder}
        class="picture"
        tabIndex={0}
        role="application"
        aria-label="The character. The arrow keys turn the view, and plus and minus zoom"
        onKeyDown={onKeyDown}
      />
      <div class="views floating" role="group" aria-label="View">
        {Object.entries(views).map(([name, from]) => (
          <button key={name} class="quiet" onClick={() => stage.look(from)}>
            {name}
          </button>
        ))}
      </div>
      {mends && <Joints stage={stage} />}
      {!mends && character.value && playing.value?.clip && <Transport stage={stage} title={playing.value.title} />}
    </>
  );
}

export function Viewport() {
  const stage = theStage();
  return (
    <div class="viewport">
      {stage ? (
        <Picture stage={stage} />
      ) : (
        <p class="setback floating">
          This browser has no WebGL 2, so it cannot show the character. You can still download it.
        </p>
      )}
      {setback.value && (
        <div class="setback floating" role="alert">
          <p>{setback.value.cancelled ? "You cancelled the job." : setback.value.message}</p>
          <div class="row">
            <button onClick={tryAgain}>Try again</button>
            {canUndo.value && <button onClick={undo}>Undo the last change</button>}
          </div>
        </div>
      )}
    </div>
  );
}
