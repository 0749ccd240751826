import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import logo from "../icon.svg";
import { activities, attempt, notice } from "../jobs/activity.ts";
import { dropped } from "../work/gather.ts";
import { type Question, question, take } from "../work/intake.ts";
import { sentence } from "../work/names.ts";
import { canRedo, canUndo, redo, step, steps, undo, work } from "../work/work.ts";
import { AnimateStep } from "./animate.tsx";
import { Icon, IconButton } from "./controls.tsx";
import { DownloadStep } from "./download.tsx";
import { MendStep } from "./mend.tsx";
import { OpenStep } from "./open.tsx";
import { SeeStep } from "./see.tsx";
import { Viewport } from "./viewport.tsx";

const panels = { "See it move": SeeStep, Mend: MendStep, Animate: AnimateStep, Download: DownloadStep };

/** The page follows the system's theme until the user switches it. */
function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function Header() {
  return (
    <header>
      <div class="brand">
        <img src={logo} alt="" width={26} height={26} /> Sinew
      </div>
      <nav aria-label="Steps">
        {steps.map((name, i) => (
          <button
            key={name}
            aria-current={step.value === name && "step"}
            disabled={i > 0 && !work.value}
            onClick={() => (step.value = name)}
          >
            <span class="number" aria-hidden="true">
              {i + 1}
            </span>
            <span class="name">{name}</span>
          </button>
        ))}
      </nav>
      <div class="tools">
        <IconButton icon="undo" label="Undo" disabled={!canUndo.value} onClick={undo} />
        <IconButton icon="redo" label="Redo" disabled={!canRedo.value} onClick={redo} />
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </div>
    </header>
  );
}

function Messages() {
  const activity = activities.value.at(-1);
  return (
    <div class={`messages ${step.value === "Open" ? "" : "over-stage"}`}>
      {notice.value && (
        <div class="toast notice" role="alert">
          <Icon name="doubt" />
          <p>{notice.value}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => (notice.value = undefined)} />
        </div>
      )}
      {activity && (
        <div class="toast activity" role="status">
          <div>
            <p>
              <b>{activity.title}</b> <span aria-hidden="true">{sentence(activity.stage)}</span>
            </p>
            <progress aria-label="Progress" value={activity.done} />
          </div>
          <button onClick={activity.cancel}>Cancel</button>
        </div>
      )}
    </div>
  );
}

function QuestionDialog({ title, answers, reply }: Question) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={() => reply()}>
      <h2>{title}</h2>
      {answers.map((answer, i) => (
        <button key={answer} onClick={() => reply(i)}>
          {answer}
        </button>
      ))}
      <button class="quiet" onClick={() => reply()}>
        Cancel
      </button>
    </dialog>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement && ["text", "search", "number"].includes(event.target.type);
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && !isTyping && (key === "z" || key === "y")) {
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  }
}

export function App() {
  const hovering = useSignal(0); // The browser tells of each element that a drag enters and leaves.
  useEffect(() => document.addEventListener("keydown", onKeyDown), []);
  const count = (by: number) => (event: DragEvent) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      hovering.value = Math.max(0, hovering.value + by);
    }
  };
  const onDrop = (event: DragEvent) => {
    const transfer = event.dataTransfer;
    hovering.value = 0;
    if (transfer?.types.includes("Files")) {
      event.preventDefault();
      attempt(async () => take(await dropped(transfer)));
    }
  };
  const Panel = step.value === "Open" ? undefined : panels[step.value];
  const next = steps[steps.indexOf(step.value) + 1];
  return (
    <div class="app" onDragEnter={count(1)} onDragOver={count(0)} onDragLeave={count(-1)} onDrop={onDrop}>
      <Header />
      {Panel ? (
        <main class="workbench">
          <Viewport />
          <aside aria-label={step.value}>
            <Panel />
            {next && (
              <footer>
                <button class="primary wide" onClick={() => (step.value = next)}>
                  Next: {next} <Icon name="next" />
                </button>
              </footer>
            )}
          </aside>
        </main>
      ) : (
        <OpenStep />
      )}
      <Messages />
      {question.value && <QuestionDialog key={question.value} {...question.value} />}
      {hovering.value > 0 && <div class="drop-veil">Drop it anywhere</div>}
    </div>
  );
}
