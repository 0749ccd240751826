// The small parts that the steps share.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { attempt, isCancelled, messageOf } from "../jobs/activity.ts";
import type { Film } from "../stage/film.ts";
import { type Found, picked } from "../work/gather.ts";

const icons = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  check: "m5 12.5 4.5 4.5L19 7.5",
  next: "M5 12h14m-6-6 6 6-6 6",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  doubt: "M12 4 2.5 20h19zM12 10v5m0 2.4v.2",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8l7-1.5M12 13l9-1.5M12 18l7.5-1.5",
  mesh: "M12 2.5 3.5 7.2v9.6l8.5 4.7 8.5-4.7V7.2zM3.5 7.2 12 12l8.5-4.8M12 12v9.5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

export function Icon({ name }: { name: keyof typeof icons }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={icons[name]} />
    </svg>
  );
}

export function IconButton(props: {
  icon: keyof typeof icons;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}) {
  const { icon, label, ...rest } = props;
  return (
    <button class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export function Switch(props: { label: string; help?: string; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="field switch" title={props.help}>
      <span>{props.label}</span>
      <input
        type="checkbox"
        role="switch"
        checked={props.on}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
    </label>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Callout({ tone, children }: { tone: "good" | "doubt"; children: ComponentChildren }) {
  return (
    <div class={`callout ${tone}`}>
      <Icon name={tone === "good" ? "check" : "doubt"} />
      <div>{children}</div>
    </div>
  );
}

interface PickButtonProps {
  children: ComponentChildren;
  class?: string;
  folder?: boolean;
  onPick: (found: Found[]) => Promise<void>;
}

/** Opens the system's dialog for files, or for a folder. */
export function PickButton({ children, folder, onPick, ...rest }: PickButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const found = picked(currentTarget.files ?? []);
    currentTarget.value = ""; // Or the same file could not be picked again.
    if (found.length > 0) {
      attempt(() => onPick(found));
    }
  };
  return (
    <>
      <button {...rest} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" multiple hidden onChange={onChange} {...(folder && { webkitdirectory: true })} />
    </>
  );
}

/** A moving picture, which is asked for once it is on the screen, and again when `of` is another. */
export function Thumbnail({ of, make }: { of: unknown; make: (signal: AbortSignal) => Promise<Film> }) {
  const box = useRef<HTMLSpanElement>(null);
  const [film, setFilm] = useState<Film>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    const controller = new AbortController();
    const watcher = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) {
        watcher.disconnect();
        make(controller.signal).then(setFilm, (error: unknown) => isCancelled(error) || setFailure(messageOf(error)));
      }
    });
    setFailure(undefined);
    if (box.current) {
      watcher.observe(box.current);
    }
    return () => {
      watcher.disconnect();
      controller.abort();
    };
  }, [of]);
  useEffect(() => {
    if (film) {
      const { strip, frames, seconds } = film;
      strip.style.width = `${100 * frames}%`;
      strip.style.animation = frames > 1 ? `film ${seconds}s steps(${frames}) infinite` : "";
      box.current?.replaceChildren(strip);
    }
  }, [film]);
  return (
    <span
      ref={box}
      class={`thumbnail ${failure ? "failed" : film ? "" : "waiting"}`}
      title={failure}
      aria-hidden="true"
    />
  );
}
