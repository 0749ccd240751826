// What the library said of a character, in the page's own terms.
import type { Warning } from "sinew";
import { type Character, bodyName } from "../work/character.ts";
import { addSideFiles } from "../work/intake.ts";
import { acceptBestGuess } from "../work/mending.ts";
import { baseName, sentence } from "../work/names.ts";
import { work } from "../work/work.ts";
import { Callout, PickButton } from "./controls.tsx";

/** The library's advice names the command's flags. The first pattern that matches it gives the page's. */
const remedies: [RegExp, string][] = [
  [/--up/, "Check that it stands upright and faces the front, and turn it if not."],
  [/--template/, "Choose its kind if that is wrong."],
  [/can add/, "If a limb is missing, choose another kind, or draw the limb in the desktop viewer."],
  [/marker/, "Check the joints of these parts, and drag any that lie wrongly."],
];

/** A message as two sentences, without the name of the model that leads it, and without the joints' own names. */
function reword(message: string): { finding: string; remedy?: string } {
  let text = message.replaceAll(` on ${bodyName}`, "").replace(/ \(\w+ to \w+\)/g, "");
  for (const name of [work.peek()?.input, bodyName]) {
    text = name !== undefined && text.startsWith(`${name}: `) ? text.slice(name.length + 2) : text;
  }
  const cut = text.lastIndexOf("; ");
  const remedy = cut < 0 ? undefined : remedies.find(([pattern]) => pattern.test(text.slice(cut)))?.[1];
  const finding = (remedy ? text.slice(0, cut) : text).replace(/^unsure/, "Sinew is unsure");
  const startsWithFile = /^\S*[.:]/.test(finding);
  return { finding: `${startsWithFile ? finding : sentence(finding)}.`, remedy };
}

export function plainly(message: string): string {
  const { finding, remedy } = reword(message);
  return remedy ? `${finding} ${remedy}` : finding;
}

export const ofKind = (warnings: Warning[], kind: Warning["kind"]) =>
  warnings.filter((warning) => warning.kind === kind);

export function Doubts({ of }: { of: Character }) {
  if (of.refusal) {
    return (
      <Callout tone="doubt">
        <p>{plainly(of.refusal)}</p>
        {!of.work.rig.accept && <button onClick={acceptBestGuess}>Take the best guess</button>}
      </Callout>
    );
  }
  const doubts = ofKind(of.warnings, "unsure").map(({ text }) => reword(text));
  if (doubts.length === 0) {
    return null;
  }
  return (
    <Callout tone="doubt">
      <p>
        <b>
          {[...new Set(doubts.map(({ remedy }) => remedy))].join(" ").trim() || "Watch it move, and check the joints."}
        </b>
      </p>
      {doubts.map(({ finding }) => (
        <p key={finding} class="finding">
          {finding}
        </p>
      ))}
    </Callout>
  );
}

export function MissingFiles({ of }: { of: Character }) {
  const nameIn = (text: string) => /(?:texture|material library) "?(.+?)"? not found/.exec(text)?.[1];
  const missing = new Map(ofKind(of.warnings, "missing-file").map(({ text }) => [nameIn(text) ?? text, text]));
  return (
    <>
      {[...missing].map(([name, text]) => (
        <Callout key={name} tone="doubt">
          <p>{name === text ? plainly(text) : `The model needs the file ${baseName(name)}, which was not with it.`}</p>
          <PickButton onPick={(found) => addSideFiles(found, name === text ? undefined : name)}>
            Add the file
          </PickButton>
        </Callout>
      ))}
    </>
  );
}

export function Notes({ warnings }: { warnings: Warning[] }) {
  if (warnings.length === 0) {
    return null;
  }
  return (
    <details>
      <summary>{warnings.length === 1 ? "1 note" : `${warnings.length} notes`}</summary>
      <ul class="notes">
        {warnings.map(({ text }) => (
          <li>{plainly(text)}</li>
        ))}
      </ul>
    </details>
  );
}
