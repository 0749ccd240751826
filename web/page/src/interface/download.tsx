import { attempt } from "../jobs/activity.ts";
import { character } from "../work/character.ts";
import { type Delivery, delivery, downloadCharacter, downloadRecipe, recipe, suits } from "../work/download.ts";
import { keptMotions, titleOf } from "../work/motions.ts";
import { type TargetName, targets } from "../work/targets.ts";
import { edit, work } from "../work/work.ts";
import { Callout, Icon, Section } from "./controls.tsx";
import { MissingFiles, Notes } from "./findings.tsx";
import { Fields, optionsFor } from "./options.tsx";

const sizeInWords = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** These sections of the table of options are for the steps before, or for the command alone. */
const otherSections = ["Reading", "Rigging", "Motions", "Checking"];

function Delivered({ files, warnings }: Delivery) {
  return (
    <div role="status" aria-label="Downloaded">
      <Callout tone="good">
        {files.map(({ name, size }) => (
          <p key={name}>
            {name} <span class="hint">{sizeInWords(size)}</span>
          </p>
        ))}
      </Callout>
      <Notes warnings={warnings} />
    </div>
  );
}

export function DownloadStep() {
  const [now, of] = [work.value, character.value];
  if (!now) {
    return null;
  }
  const target = targets[now.target];
  const options = optionsFor("animate").filter(
    ({ section, name }) => !otherSections.includes(section) && name !== "for",
  );
  const fields = (shown: typeof options, explained = false) => (
    <Fields
      explained={explained}
      options={shown}
      values={now.finishing}
      onChange={(finishing) => edit({ finishing })}
    />
  );
  const clips = [...(of?.clips ?? []), ...keptMotions.value.filter(suits).map(titleOf)];
  const delivered =
    JSON.stringify(delivery.value?.recipe) === JSON.stringify(recipe.value) ? delivery.value : undefined;
  return (
    <>
      <div class="panel">
        <h2>Where is it going?</h2>
        <div class="targets" role="radiogroup" aria-label="Where it is going">
          {Object.entries(targets).map(([name, { label, extension }]) => (
            <label key={name}>
              <input
                type="radio"
                name="target"
                checked={now.target === name}
                onChange={() => edit({ target: name as TargetName })}
              />
              <b>{label}</b> <span class="hint">{extension}</span>
            </label>
          ))}
        </div>
        {of && <MissingFiles of={of} />}
        <div>
          <p class="field">
            <span>Motions</span> <span class="hint">{clips.join(", ") || "None"}</span>
          </p>
          {fields(options.filter(({ name }) => name === "height"))}
          <details>
            <summary>More options</summary>
            {fields(
              options.filter(({ name }) => name !== "height" && !(name in target.options)),
              true,
            )}
          </details>
        </div>
        <Section title="Next steps">
          <ol>
            {target.nextSteps.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ol>
          {target.code && <pre>{target.code}</pre>}
        </Section>
        <Section title="Recipe">
          <p class="hint">
            The recipe holds all that you chose. With it, the command makes the character again, and the desktop viewer
            goes on from here.
          </p>
          <div class="row">
            <button onClick={() => attempt(() => downloadRecipe(false))}>Save the recipe</button>
            <button onClick={() => attempt(() => downloadRecipe(true))}>Save it with its files</button>
          </div>
        </Section>
      </div>
      <footer>
        {delivered && <Delivered {...delivered} />}
        <button class="primary wide" onClick={() => attempt(downloadCharacter)}>
          <Icon name="download" /> Download for {target.label}
        </button>
      </footer>
    </>
  );
}
