// Reads and writes zips, with the browser's own compression.
import { BlobReader, BlobWriter, configure, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { Blobs } from "../jobs/worker.ts";

configure({ useWebWorkers: false });

export interface Zipped {
  path: string;
  size: number;
  /** Fails unless the file has the size and the checksum that the zip states. */
  unpack(): Promise<Blob>;
}

/** `path` names the zip in an error. The files' own paths are as the zip has them, and may lead out of it. */
export async function zippedFiles(path: string, zip: Blob): Promise<Zipped[]> {
  const refuse = (cause: unknown): never => {
    throw new Error(`${path}: the zip is damaged, or is of a kind that this page cannot unpack.`, { cause });
  };
  const reader = new ZipReader(new BlobReader(zip), { checkCrc32: true, strictness: "tolerant" });
  const entries = await reader.getEntries().catch(refuse);
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      path: entry.filename,
      size: entry.uncompressedSize,
      unpack: () => entry.getData<Blob>(new BlobWriter()).catch(refuse),
    }));
}

export async function zip(files: Blobs): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter());
  for (const [name, file] of Object.entries(files)) {
    await writer.add(name, new BlobReader(file));
  }
  return writer.close();
}
