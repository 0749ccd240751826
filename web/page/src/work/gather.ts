// Turns what was dropped or picked (files, folders and zips) into files by their paths.
import type { Blobs } from "../jobs/worker.ts";
import { extensionOf } from "./names.ts";
import { zippedFiles } from "./zips.ts";

/** A model takes several times its file's size in memory, and WebAssembly has 4 GB at most. */
export const mostMegabytes = 200;
const mostFiles = 2000;

export interface Found {
  path: string;
  file: Blob;
}

/** Counts files before they are read, so that too large a drop costs nothing. */
class Allowance {
  private bytes = 0;
  private count = 0;

  spend(path: string, bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > mostMegabytes * 1e6) {
      throw new Error(
        `${path}: the files come to ${Math.ceil(this.bytes / 1e6)} MB or more, and this page takes up to ` +
          `${mostMegabytes} MB at once. The desktop program opens larger ones.`,
      );
    }
    if (++this.count > mostFiles) {
      throw new Error(`${path}: there are more than ${mostFiles} files. Drop only the model and its textures.`);
    }
  }
}

const partsOf = (path: string) => path.split(/[/\\]/).filter((part) => !["", ".", ".."].includes(part));
const isHidden = (path: string) => partsOf(path).some((part) => part.startsWith(".") || part === "__MACOSX");

async function walk(entry: FileSystemEntry, found: Found[]): Promise<void> {
  if (isHidden(entry.name) || found.length > mostFiles) {
    return;
  }
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push({ path: entry.fullPath, file });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await next(); some.length > 0; some = await next()) {
    for (const child of some) {
      await walk(child, found);
    }
  }
}

export function picked(files: Iterable<File>): Found[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** It must be called within the drop's event, after which the browser empties `transfer`. */
export async function dropped(transfer: DataTransfer): Promise<Found[]> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const taken = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: Found[] = [];
  for (const { entry, file } of taken) {
    if (entry?.isDirectory) {
      await walk(entry, found);
    } else if (file) {
      found.push({ path: file.name, file });
    }
  }
  return found;
}

async function unzip({ path, file }: Found, allowance: Allowance): Promise<Found[]> {
  new Allowance().spend(path, file.size);
  const entries = (await zippedFiles(path, file)).filter((entry) => !isHidden(entry.path));
  for (const { size } of entries) {
    allowance.spend(path, size);
  }
  return Promise.all(entries.map(async (entry) => ({ path: entry.path, file: await entry.unpack() })));
}

/** Copies the files, since the browser refuses to read one again once it has changed on the disk. */
export async function gather(found: Found[]): Promise<Blobs> {
  const allowance = new Allowance();
  const plain = found.filter(({ path }) => extensionOf(path) !== ".zip" && !isHidden(path));
  for (const { path, file } of plain) {
    allowance.spend(partsOf(path).join("/"), file.size);
  }
  const all: Found[] = [];
  for (const { path, file } of plain) {
    all.push({ path, file: new Blob([await file.arrayBuffer()]) });
  }
  for (const zip of found.filter(({ path }) => extensionOf(path) === ".zip")) {
    all.push(...(await unzip(zip, allowance)));
  }
  return Object.fromEntries(all.map(({ path, file }) => [partsOf(path).join("/"), file]));
}
