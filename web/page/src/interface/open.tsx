import { attempt } from "../jobs/activity.ts";
import { drawFilm, type Film } from "../stage/film.ts";
import { loadModel, release } from "../stage/model.ts";
import { type Found, mostMegabytes } from "../work/gather.ts";
import { take } from "../work/intake.ts";
import { sentence } from "../work/names.ts";
import { fetchSample, sampleCharacters, takeSample } from "../work/samples.ts";
import { Icon, PickButton, Thumbnail } from "./controls.tsx";

const cards = new Map<string, Film>();

async function cardOf(name: string, signal: AbortSignal): Promise<Film> {
  let film = cards.get(name);
  if (!film) {
    const model = await loadModel(await fetchSample(`${name}-card`));
    film = await drawFilm(model, model.clips[0], signal, 320).finally(() => release(model));
    cards.set(name, film);
  }
  return film;
}

export function OpenStep() {
  const open = (found: Found[]) => take(found, "character");
  return (
    <main class="open">
      <h1>Drop a mesh, and get a character</h1>
      <p class="lead">
        Sinew gives a person or a creature a skeleton, skin weights and motions, ready for your engine.
      </p>
      <div class="drop-zone">
        <Icon name="mesh" />
        <p>
          <b>Drop a model here</b>, with its textures, or a folder or a zip
        </p>
        <div class="row">
          <PickButton class="primary" onPick={open}>
            Choose files
          </PickButton>
          <PickButton folder onPick={open}>
            Choose a folder
          </PickButton>
        </div>
        <p class="hint">OBJ, FBX, glTF, GLB, VRM, PLY or STL, up to {mostMegabytes} MB in all</p>
      </div>
      <h2>Or try one of ours</h2>
      <div class="samples">
        {sampleCharacters.map(({ name, about }) => (
          <button key={name} class="card" onClick={() => attempt(() => takeSample(name, "character"))}>
            <Thumbnail of={name} make={(signal) => cardOf(name, signal)} />
            <b>{sentence(name)}</b>
            <span class="hint">{about}</span>
          </button>
        ))}
      </div>
      <p class="hint privacy">
        <Icon name="lock" /> Your files stay on this computer. There is no account and no upload.
      </p>
    </main>
  );
}
