// Our own models, which tools/build.ts puts in built/.
import { type Role, take } from "./intake.ts";

const addresses = import.meta.glob<string>("../built/*.glb", { query: "?url", import: "default", eager: true });

export const sampleCharacters = [
  { name: "hero", about: "A person" },
  { name: "fox", about: "Four legs and a tail" },
  { name: "dragon", about: "Legs and wings" },
  { name: "ant", about: "Six legs" },
];

export async function fetchSample(name: string): Promise<Blob> {
  const response = await fetch(addresses[`../built/${name}.glb`] ?? name).catch(() => undefined);
  if (!response?.ok) {
    throw new Error(`The sample "${name}" could not be fetched.`);
  }
  return response.blob();
}

export async function takeSample(name: string, role: Role): Promise<void> {
  return take([{ path: `${name}.glb`, file: await fetchSample(name) }], role);
}
