import { type Character, character } from "../work/character.ts";
import { playing } from "../work/motions.ts";
import { baseName } from "../work/names.ts";
import { step, work } from "../work/work.ts";
import { Callout, Section } from "./controls.tsx";
import { Doubts, MissingFiles, Notes, ofKind, plainly } from "./findings.tsx";
import { kindInWords } from "./mend.tsx";

function Summary({ of }: { of: Character }) {
  const isSure = !of.refusal && ofKind(of.warnings, "unsure").length === 0;
  const height = of.model.box.max.y - of.model.box.min.y;
  const joints = of.fit?.markers.filter(({ joint }) => !joint.endsWith("_End")).length;
  const facts = {
    Kind: of.fit ? kindInWords(of.fit.template) : of.refusal ? "Unknown" : "Its own rig",
    ...(joints ? { Joints: joints } : { Clips: of.clips.length }),
    Triangles: of.triangles.toLocaleString("en"),
    Height: `${Number(height.toPrecision(3))} m`,
  };
  return (
    <>
      <dl class="facts">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <MissingFiles of={of} />
      <Doubts of={of} />
      {!playing.value?.clip &&
        playing.value?.remarks.map((text) => (
          <Callout key={text} tone="doubt">
            <p>{plainly(text)}</p>
          </Callout>
        ))}
      {isSure && (
        <Callout tone="good">
          <p>{of.fit ? "It is rigged, and Sinew has no doubts." : "It came with a skeleton, which is kept."}</p>
          <button onClick={() => (step.value = "Animate")}>Skip to the motions</button>
        </Callout>
      )}
      {!of.refusal && (
        <Section title="What to look for">
          <p class="hint">
            Drag to look around it, and scroll to come closer. If it faces the wrong way, or a limb bends in the wrong
            place, mend that in the next step.
          </p>
        </Section>
      )}
      <Notes warnings={of.warnings.filter(({ kind }) => kind !== "unsure" && kind !== "missing-file")} />
    </>
  );
}

export function SeeStep() {
  return (
    <div class="panel">
      <h2>{baseName(work.value?.input ?? "")}</h2>
      {character.value ? (
        <Summary of={character.value} />
      ) : (
        <p class="hint">Sinew finds its limbs, fits a skeleton and binds the skin.</p>
      )}
    </div>
  );
}
