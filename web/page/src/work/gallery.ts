// The motions that suit the character, and a moving picture of each that has been on the screen.
import { computed, effect, signal } from "@preact/signals";
import type { Motion, NamedMotion } from "sinew";
import { isCancelled, messageOf, notice } from "../jobs/activity.ts";
import { background } from "../jobs/runner.ts";
import { drawFilm, type Film } from "../stage/film.ts";
import { type Character, character } from "./character.ts";
import { makeClip } from "./motions.ts";

/** Undefined until they are known for the present body. */
export const suitingMotions = signal<NamedMotion[]>();

const films = new WeakMap<Character, Map<string, Film>>();

/** Rejects where the motion does not fit, or once `signal` aborts. */
export async function filmOf(of: Character, motion: Motion, signal: AbortSignal): Promise<Film> {
  const known = films.get(of) ?? new Map<string, Film>();
  films.set(of, known);
  const key = JSON.stringify(motion);
  const film =
    known.get(key) ?? (await drawFilm(of.model, (await makeClip(background, { signal }, of, motion)).clip, signal));
  known.set(key, film);
  return film;
}

export function followGallery(): void {
  const body = computed(() => (character.value?.refusal ? undefined : character.value?.body));
  effect(() => {
    suitingMotions.value = undefined;
    const controller = new AbortController();
    if (body.value) {
      background.run(controller, "motions", body.value).then(
        (list) => (suitingMotions.value = list),
        (error: unknown) => {
          if (!isCancelled(error)) {
            notice.value = messageOf(error);
            suitingMotions.value = [];
          }
        },
      );
    }
    return () => controller.abort();
  });
}
