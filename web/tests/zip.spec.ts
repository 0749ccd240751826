// The page's zip reader, without a browser. SINEW_FUZZ_SECONDS makes the fuzzing go on for that much processor time.
import { expect, test } from "@playwright/test";
import { Zip, ZipDeflate, zipSync } from "fflate";
import { gather } from "../page/src/work/gather.ts";

const contents = {
  "models/fox.obj": Buffer.from("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n".repeat(20)),
  "models/fôx.mtl": Buffer.from("newmtl fur\n"),
  "empty.txt": Buffer.alloc(0),
};

/** With each size after its data, as a program writes that cannot seek. */
function streamed(): Buffer {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((_, piece) => pieces.push(piece));
  for (const [name, bytes] of Object.entries(contents)) {
    const entry = new ZipDeflate(name);
    entry.mtime = mtime;
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return Buffer.concat(pieces);
}

const mtime = new Date(2020, 0);
const stored = Buffer.from(zipSync(contents, { level: 0, mtime }));
const seeds = [stored, Buffer.from(zipSync({ ...contents, "__MACOSX/._fox": stored }, { mtime })), streamed()];

async function open(zip: Uint8Array): Promise<Record<string, Buffer>> {
  const files = await gather([{ path: "a.zip", file: new Blob([new Uint8Array(zip)]) }]);
  const read = Object.entries(files).map(async ([name, file]) => [name, Buffer.from(await file.arrayBuffer())]);
  return Object.fromEntries(await Promise.all(read)) as Record<string, Buffer>;
}

test("stored, packed and streamed zips give their files", async () => {
  for (const zip of seeds) {
    expect(await open(zip)).toEqual(contents);
  }
});

test("paths from Windows, or that lead out of the zip, come to lie inside it", async () => {
  const zip = zipSync({ "..\\art\\fur.png": Buffer.from("a"), "/b.obj": Buffer.from("b"), "art/": Buffer.alloc(0) });
  expect(Object.keys(await open(zip))).toEqual(["art/fur.png", "b.obj"]);
});

test("a changed byte in a file is found", async () => {
  const zip = Buffer.from(stored);
  zip.write("7", zip.indexOf("v 1 0 0") + 2);
  await expect(open(zip)).rejects.toThrow("a.zip: the zip is damaged");
});

test("a zip that unpacks to too much, or has too many files, is refused", async () => {
  const large = Buffer.from(seeds[1] ?? "");
  large.writeUInt32LE(300e6, large.lastIndexOf("models/fox.obj") - 22); // Its size, in the directory.
  await expect(open(large)).rejects.toThrow("up to 200 MB");
  const many = Object.fromEntries(Array.from({ length: 2001 }, (_, i) => [`${i}.png`, Buffer.alloc(0)]));
  await expect(open(zipSync(many))).rejects.toThrow("a.zip: there are more than 2000 files");
});

test("a zip with any damage is refused by name, or gives only files that it was made from", async () => {
  const seconds = Number(process.env.SINEW_FUZZ_SECONDS ?? 0);
  test.setTimeout(seconds > 0 ? 0 : test.info().timeout);
  let state = 1;
  const below = (bound: number) => (state = (state * 48271) % 2147483647) % bound;
  const extremes = [0, 1, 8, 0xffff, 150e6, 0x7fffffff, 0xffffffff, 0x06064b50, 0x07064b50, 0x02014b50];
  const damages = [
    (zip: Buffer, at: number) => zip.fill(below(256), at, at + 1),
    (zip: Buffer, at: number) => zip.fill(below(2) * 255, at, Math.min(zip.length, at + 1 + below(8))),
    (zip: Buffer, at: number) => (zip.writeUInt32LE(extremes[below(extremes.length)] ?? 0, at), zip),
    (zip: Buffer, at: number) => Buffer.concat([zip.subarray(0, at), zip.subarray(below(zip.length - 8))]),
  ];
  const originals = [...Object.values(contents), stored];
  const outcomes = { opened: 0, refused: 0 };
  for (let round = 0; round < 1000 || process.cpuUsage().user < seconds * 1e6; ++round) {
    let zip: Buffer = Buffer.from(seeds[round % seeds.length] ?? "");
    for (let left = 1 + below(4); left > 0; --left) {
      zip = damages[below(damages.length)]?.(zip, below(zip.length - 3)) ?? zip;
    }
    const result = await open(zip).then(Object.values<Buffer>, String);
    const isRight =
      typeof result === "string"
        ? result.startsWith("Error: a.zip: ")
        : result.every((file) => originals.some((original) => original.equals(file)));
    if (!isRight || process.memoryUsage.rss() > 2 ** 31) {
      throw new Error(`Round ${round} gave ${String(result)} for ${zip.toString("base64")}`);
    }
    ++outcomes[typeof result === "string" ? "refused" : "opened"];
  }
  console.log(outcomes);
  expect(Math.min(outcomes.opened, outcomes.refused)).toBeGreaterThan(50);
});
