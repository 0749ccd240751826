import type { Vector } from "sinew";
import { type Character, character, isCurrent } from "../work/character.ts";
import {
  chooseKind,
  forgetEdits,
  handles,
  isFinger,
  mirrors,
  pickedJoint,
  showsFingers,
  turn,
  unpin,
} from "../work/mending.ts";
import { inWords } from "../work/names.ts";
import { catalogue, edit, isEdited, work, type Work } from "../work/work.ts";
import { Section, Switch } from "./controls.tsx";
import { Doubts } from "./findings.tsx";
import { Guide } from "./guide.tsx";
import { testsMotion } from "./viewport.tsx";

const kinds: Partial<Record<string, string>> = {
  quadruped: "Four legs",
  theropod: "Dinosaur",
  arthropod: "Many legs",
  free: "Anything else",
};

export const kindInWords = (template: string) => kinds[template] ?? inWords(template);

const turns: [string, Vector][] = [
  ["Turn left", [0, 1, 0]],
  ["Turn right", [0, -1, 0]],
  ["Tip forward", [1, 0, 0]],
  ["Tip back", [-1, 0, 0]],
  ["Roll left", [0, 0, -1]],
  ["Roll right", [0, 0, 1]],
];

function JointTools({ template }: { template: string }) {
  const picked = handles.value.find(({ joint }) => joint === pickedJoint.value);
  return (
    <Section title="Joints">
      <Guide joint={picked?.joint} template={template} />
      {picked?.pinned && <button onClick={() => unpin(picked)}>Let Sinew place this joint</button>}
      <div class="fields">
        <Switch label="Mirror to the other side" on={mirrors.value} onChange={(on) => (mirrors.value = on)} />
        {handles.value.some(({ joint }) => isFinger(joint)) && (
          <Switch label="Show the fingers" on={showsFingers.value} onChange={(on) => (showsFingers.value = on)} />
        )}
        <Switch label="Test it in motion" on={testsMotion.value} onChange={(on) => (testsMotion.value = on)} />
      </div>
    </Section>
  );
}

function Tools({ now, of }: { now: Work; of?: Character }) {
  const found = of?.fit && !of.work.rig.template ? `: ${kindInWords(of.fit.template).toLowerCase()}` : "";
  return (
    <>
      {of && <Doubts of={of} />}
      {of?.fit && <JointTools template={of.fit.template} />}
      <Section title="Body">
        <label class="field">
          <span>Kind</span>
          <select
            value={now.rig.template ?? ""}
            onChange={({ currentTarget }) => chooseKind(currentTarget.value || undefined)}
          >
            <option value="">Automatic{found}</option>
            {catalogue.value?.templates.map((template) => (
              <option key={template} value={template}>
                {kindInWords(template)}
              </option>
            ))}
          </select>
        </label>
        <p class="hint">It should stand on the floor, and look at you in the Front view.</p>
        <div class="turns">
          {turns.map(([label, axis]) => (
            <button key={label} aria-disabled={!isCurrent.value} onClick={() => isCurrent.value && turn(axis)}>
              {label}
            </button>
          ))}
        </div>
      </Section>
      <div class="row">
        {isEdited(now.rig) && <button onClick={forgetEdits}>Start over</button>}
        {!now.bare && <button onClick={() => edit({ fits: false })}>Go back to its own skeleton</button>}
      </div>
      <p class="hint">To paint weights, download the recipe in the last step, and open it in Sinew’s desktop viewer.</p>
    </>
  );
}

export function MendStep() {
  const now = work.value;
  return (
    <div class="panel">
      <h2>Mend the rig</h2>
      {now?.fits ? (
        <Tools now={now} of={character.value} />
      ) : (
        <>
          <p class="hint">
            This model came with its own skeleton. If that moves badly, Sinew can fit a new one, which you can then
            mend.
          </p>
          <button onClick={() => edit({ fits: true })}>Fit a new skeleton</button>
        </>
      )}
    </div>
  );
}
