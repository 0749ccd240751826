import { signal } from "@preact/signals";
import type { Motion, Option } from "sinew";
import { attempt } from "../jobs/activity.ts";
import { type Character, character } from "../work/character.ts";
import { suits } from "../work/download.ts";
import { filmOf, suitingMotions } from "../work/gallery.ts";
import { take } from "../work/intake.ts";
import {
  adjustChosen,
  choice,
  chosenMotion,
  keepTried,
  keptMotions,
  playing,
  removeKept,
  titleOf,
} from "../work/motions.ts";
import { baseName } from "../work/names.ts";
import { takeSample } from "../work/samples.ts";
import { edit, work, type Work } from "../work/work.ts";
import { Callout, Icon, IconButton, PickButton, Section, Thumbnail } from "./controls.tsx";
import { Doubts, plainly } from "./findings.tsx";
import { Fields, isSlider, optionsFor } from "./options.tsx";

const tabs = ["Motions", "Props and clothes"] as const;
const tab = signal<(typeof tabs)[number]>("Motions");
const search = signal("");

const isSame = (a: Motion, b?: Motion) => a.source === b?.source && a.clip === b.clip;

function Gallery({ of, now }: { of: Character; now: Work }) {
  const words = search.value.toLowerCase().split(/\s+/);
  const all = [
    ...now.library.map((motion) => ({ motion, about: motion.source })),
    ...(suitingMotions.value ?? []).map(({ name, about }) => ({ motion: { source: name }, about })),
  ];
  const found = all.filter(({ motion, about }) =>
    words.every((word) => `${titleOf(motion)} ${motion.source} ${about}`.toLowerCase().includes(word)),
  );
  return (
    <div class="gallery" role="group" aria-label="Gallery">
      {found.map(({ motion, about }) => (
        <button
          key={JSON.stringify(motion)}
          class="card"
          title={about}
          aria-pressed={isSame(motion, chosenMotion.value)}
          onClick={() => (choice.value = { tried: motion })}
        >
          <Thumbnail of={of} make={(stop) => filmOf(of, motion, stop)} />
          <span>{titleOf(motion)}</span>
          {keptMotions.value.some((kept) => isSame(kept, motion)) && <Icon name="check" />}
        </button>
      ))}
      {!suitingMotions.value && <p class="hint">Finding the motions that suit this body…</p>}
      {suitingMotions.value && found.length === 0 && (
        <p class="hint">No motion for this body matches. You can add a file of your own.</p>
      )}
    </div>
  );
}

const isFirstRate = (option: Option) => ["speed", "in-place", "mirror"].includes(option.name);

function Adjustments({ motion }: { motion: Motion }) {
  const options = optionsFor("motion").filter(({ name }) => name !== "clip");
  const slidersFirst = options.toSorted((a, b) => Number(isSlider(b)) - Number(isSlider(a)));
  return (
    <section class="adjustments" aria-label="Adjust the motion">
      <div class="heading">
        <h3>{titleOf(motion)}</h3>
        {"tried" in choice.value && (
          <button class="accent" onClick={keepTried}>
            <Icon name="plus" /> Keep it
          </button>
        )}
      </div>
      {playing.value?.remarks.map((text) => (
        <Callout key={text} tone="doubt">
          <p>{plainly(text)}</p>
        </Callout>
      ))}
      <Fields options={slidersFirst.filter(isFirstRate)} values={motion} onChange={adjustChosen} />
      <details>
        <summary>More adjustments</summary>
        <Fields
          explained
          options={slidersFirst.filter((option) => !isFirstRate(option))}
          values={motion}
          onChange={adjustChosen}
        />
      </details>
    </section>
  );
}

function KeptList({ of }: { of: Character }) {
  const chosen = choice.value;
  return (
    <ul class="kept" aria-label="Kept motions">
      <li class="label hint" aria-hidden="true">
        Kept
      </li>
      {of.clips.map((name) => (
        <li key={name} title="This clip came with the model">
          <button aria-pressed={"own" in chosen && chosen.own === name} onClick={() => (choice.value = { own: name })}>
            {name}
          </button>
        </li>
      ))}
      {keptMotions.value.map((motion, place) => (
        <li
          key={place}
          class={suits(motion) ? "" : "unsuited"}
          title={suits(motion) ? undefined : "It does not suit this body, and is left out"}
        >
          <button
            aria-pressed={"kept" in chosen && chosen.kept === place}
            onClick={() => (choice.value = { kept: place })}
          >
            {motion.name ?? titleOf(motion)}
          </button>
          <IconButton icon="close" label={`Remove ${titleOf(motion)}`} onClick={() => removeKept(place)} />
        </li>
      ))}
      {of.clips.length + keptMotions.value.length === 0 && (
        <li class="label hint">Nothing yet. Try a motion, and then keep it.</li>
      )}
    </ul>
  );
}

function Motions({ of, now }: { of: Character; now: Work }) {
  return (
    <>
      <div class="row search">
        <input
          type="search"
          aria-label="Search the motions"
          placeholder="Search the motions"
          value={search.value}
          onInput={({ currentTarget }) => (search.value = currentTarget.value)}
        />
        <PickButton onPick={(found) => take(found, "motion")}>Add a file</PickButton>
      </div>
      <Gallery of={of} now={now} />
      <div class="tray">
        {chosenMotion.value && <Adjustments motion={chosenMotion.value} />}
        <KeptList of={of} />
      </div>
    </>
  );
}

function Items({ now, list }: { now: Work; list: "hold" | "wear" }) {
  const items: { source: string }[] = now[list];
  return (
    <>
      {items.map((item, place) => (
        <div key={place} class="item" role="group" aria-label={baseName(item.source)}>
          <div class="heading">
            <b>{baseName(item.source)}</b>
            <IconButton
              icon="close"
              label={`Remove ${baseName(item.source)}`}
              onClick={() => edit({ [list]: items.toSpliced(place, 1) })}
            />
          </div>
          <Fields
            options={optionsFor(list === "hold" ? "prop" : "garment")}
            values={item}
            onChange={(changed) => edit({ [list]: items.with(place, changed) })}
          />
        </div>
      ))}
    </>
  );
}

function Wardrobe({ now }: { now: Work }) {
  return (
    <div class="panel">
      <Section title="Props">
        <p class="hint">
          A prop is rigid, such as a sword or a hat. Its origin goes to the socket, and its Y axis along the grip.
        </p>
        <Items now={now} list="hold" />
        <div class="row">
          <PickButton onPick={(found) => take(found, "prop")}>Add a prop</PickButton>
          <button class="quiet" onClick={() => attempt(() => takeSample("sword", "prop"))}>
            Try our sword
          </button>
        </div>
      </Section>
      <Section title="Clothes">
        <p class="hint">
          A garment bends with the body. It must have been modelled on this mesh, in the pose that it came in.
        </p>
        <Items now={now} list="wear" />
        <div class="row">
          <PickButton onPick={(found) => take(found, "garment")}>Add a garment</PickButton>
          {now.input === "hero.glb" && (
            <button class="quiet" onClick={() => attempt(() => takeSample("cape", "garment"))}>
              Try our cape
            </button>
          )}
        </div>
      </Section>
    </div>
  );
}

export function AnimateStep() {
  const [now, of] = [work.value, character.value];
  if (!now || !of || of.refusal) {
    return (
      <div class="panel">
        <h2>Animate</h2>
        {of ? <Doubts of={of} /> : <p class="hint">The motions show once the character is rigged.</p>}
      </div>
    );
  }
  return (
    <div class="animate">
      <div class="tabs">
        {tabs.map((name) => (
          <button key={name} aria-pressed={tab.value === name} onClick={() => (tab.value = name)}>
            {name}
          </button>
        ))}
      </div>
      {tab.value === "Motions" ? <Motions of={of} now={now} /> : <Wardrobe now={now} />}
    </div>
  );
}
