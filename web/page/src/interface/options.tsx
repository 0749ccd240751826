// Controls for rows of the library's table of options, so that a new option needs no code here.
import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useId } from "preact/hooks";
import type { Option } from "sinew";
import { inWords } from "../work/names.ts";
import { catalogue } from "../work/work.ts";
import { Switch } from "./controls.tsx";

type Value = string | number | boolean | string[] | undefined;

interface FieldProps {
  option: Option;
  value: Value;
  onChange: (value: Value) => void;
}

/** An engine's preset decides these flags where the user does not, so they have a third state. */
const followsEngine = ({ uses, fallback }: Option) => uses.includes("rig") && fallback === "";

export function optionsFor(use: Option["uses"][number]): Option[] {
  return (catalogue.value?.options ?? []).filter(({ uses, type }) => uses.includes(use) && !type.endsWith("-file"));
}

export const isSlider = ({ type, fallback, least, most }: Option) =>
  type === "number" && fallback !== "" && least !== null && most !== null;

const units: Partial<Record<string, string>> = { FACTOR: "×", DEGREES: "°", METRES: " m", SECONDS: " s" };

const widestRatio = 16; // The library takes more, which would make a slider too coarse.

/** It gives its value on release, since each one costs a job. */
function Slider({ option, value, onChange }: FieldProps) {
  const id = useId();
  const dragged = useSignal<number | undefined>(undefined);
  const fallback = Number(option.fallback);
  const isRatio = option.value === "FACTOR"; // Then halving and doubling are steps of one length.
  const least = Math.max(option.least ?? 0, isRatio ? fallback / widestRatio : -Infinity);
  const most = Math.min(option.most ?? 1, isRatio ? fallback * widestRatio : Infinity);
  const [toTrack, fromTrack] = isRatio ? [Math.log2, (at: number) => 2 ** at] : [Number, Number];
  const stride = isRatio ? 0.05 : most - least >= 20 ? 1 : 0.01;
  const [first, last] = [Math.ceil(toTrack(least) / stride) * stride, Math.floor(toTrack(most) / stride) * stride];
  const read = (input: HTMLInputElement) =>
    Math.min(most, Math.max(least, Number(fromTrack(input.valueAsNumber).toPrecision(3))));
  const shown = dragged.value ?? Number(value ?? fallback);
  const text = `${shown}${units[option.value] ?? ""}`;
  return (
    <div class="field slider" title={option.help}>
      <label for={id}>{inWords(option.name)}</label>
      <input
        id={id}
        type="range"
        min={first.toFixed(2)}
        max={last.toFixed(2)}
        step={stride}
        value={toTrack(shown)}
        aria-valuetext={text}
        onInput={({ currentTarget }) => (dragged.value = read(currentTarget))}
        onChange={({ currentTarget }) => {
          dragged.value = undefined;
          onChange(read(currentTarget) === fallback ? undefined : read(currentTarget));
        }}
      />
      <span>{text}</span>
    </div>
  );
}

function Select({ option, value, onChange }: FieldProps) {
  const isFlag = option.type === "flag";
  const choices = isFlag ? ["true", "false"] : option.choices;
  return (
    <label class="field" title={option.help}>
      <span>{inWords(option.name)}</span>
      <select
        value={String(value ?? "")}
        onChange={({ currentTarget: { value: word } }) =>
          onChange(word === "" ? undefined : isFlag ? word === "true" : word)
        }
      >
        <option value="">{option.fallback && !isFlag ? `Default: ${inWords(option.fallback)}` : "Automatic"}</option>
        {choices.map((word) => (
          <option key={word} value={word}>
            {isFlag ? (word === "true" ? "Yes" : "No") : inWords(word)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The library checks what is typed. Semicolons part the values of an option that repeats. */
function Typed({ option, value, onChange }: FieldProps) {
  const typed = useSignal<string | undefined>(undefined);
  const isNumber = option.type !== "text";
  const list = useId();
  const examples = option.help.split(", ").filter((word) => /^[a-z-]+$/.test(word)); // Such as the sockets.
  const read = (text: string) => (isNumber ? Number(text) : option.repeats ? text.split(/\s*;\s*/) : text);
  return (
    <label class="field" title={option.help}>
      <span>{inWords(option.name)}</span>
      <input
        type={isNumber ? "number" : "text"}
        list={examples.length > 1 ? list : undefined}
        step={option.type === "number" ? "any" : undefined}
        placeholder={option.fallback || option.value.toLowerCase() + (option.repeats ? "; …" : "")}
        value={typed.value ?? [value ?? ""].flat().join("; ")}
        onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        onChange={({ currentTarget }) => {
          typed.value = undefined;
          onChange(currentTarget.value.trim() === "" ? undefined : read(currentTarget.value.trim()));
        }}
      />
      <datalist id={list}>
        {examples.map((word) => (
          <option key={word} value={word} />
        ))}
      </datalist>
    </label>
  );
}

function Field(props: FieldProps) {
  const { option, value, onChange } = props;
  if (option.type === "flag" && !followsEngine(option)) {
    const usual = option.fallback === "true";
    const flip = (on: boolean) => onChange(on === usual ? undefined : on);
    return <Switch label={inWords(option.name)} help={option.help} on={Boolean(value ?? usual)} onChange={flip} />;
  }
  if (option.type === "flag" || option.type === "choice") {
    return <Select {...props} />;
  }
  return isSlider(option) ? <Slider {...props} /> : <Typed {...props} />;
}

interface FieldsProps<Values> {
  options: Option[];
  values: Values;
  /** Shows each line of help, which is otherwise a tooltip. */
  explained?: boolean;
  onChange: (values: Values, option: string) => void;
}

/** An option that is back at its default is left out of the values. */
export function Fields<Values extends object>({ options, values, explained, onChange }: FieldsProps<Values>) {
  const change = (name: string, value: Value) => {
    const entries = Object.entries({ ...values, [name]: value }).filter((entry) => entry[1] !== undefined);
    onChange(Object.fromEntries(entries) as Values, name);
  };
  return (
    <div class="fields">
      {options.map((option) => (
        <Fragment key={option.name}>
          <Field
            option={option}
            value={(values as Record<string, Value>)[option.name]}
            onChange={(value) => change(option.name, value)}
          />
          {explained && <p class="hint">{option.help}.</p>}
        </Fragment>
      ))}
    </div>
  );
}
