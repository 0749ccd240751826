// A visit to the built page, on a plain static host of the test's own.
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { build } from "../tools/folders.ts";

const subfolder = "/some/folder/";
const types: Partial<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export interface Upload {
  name: string;
  buffer: Buffer;
}

export const sample = (name: string): Upload => ({ name, buffer: readFileSync(join(build, "samples", name)) });

export class Visit {
  readonly page: Page;
  private readonly host: Server;

  constructor(page: Page, host: Server) {
    this.page = page;
    this.host = host;
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  goTo(step: string): Promise<void> {
    return this.page.getByRole("navigation").getByRole("button", { name: step }).click();
  }

  async pick(button: string, ...files: Upload[]): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(files.map((file) => ({ ...file, mimeType: "application/octet-stream" })));
  }

  /** A file is given by its bytes, or by its size alone. */
  drop(name: string, content: Uint8Array | number): Promise<void> {
    const data = typeof content === "number" ? content : Buffer.from(content).toString("base64");
    return this.page.locator("header").evaluate(
      (target, [itsName, itsData]) => {
        const bytes =
          typeof itsData === "number"
            ? new Uint8Array(itsData)
            : Uint8Array.from(atob(itsData), (letter) => letter.charCodeAt(0));
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([bytes], itsName));
        target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, data] as const,
    );
  }

  async download(button: string): Promise<Upload> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  }

  expectPlaying(title: string): Promise<void> {
    return expect(this.page.getByRole("group", { name: `Playing ${title}`, exact: true })).toBeVisible();
  }

  expectIdle(): Promise<void> {
    return expect(this.button("Cancel")).toHaveCount(0);
  }

  /** Waits until the browser's database holds work with this text in it. */
  expectStored(text: string): Promise<void> {
    const stored = () =>
      new Promise<string>((resolve) => {
        const opening = indexedDB.open("sinew");
        opening.onsuccess = () => {
          const reading = opening.result.transaction("work").objectStore("work").get("work");
          reading.onsuccess = () => resolve(JSON.stringify(reading.result ?? ""));
        };
      });
    return expect.poll(() => this.page.evaluate(stored)).toContain(text);
  }

  stopHost(): void {
    this.host.close();
    this.host.closeAllConnections();
  }
}

/** Every test also checks that the page throws nothing, and asks for nothing but its own files. */
export const test = base.extend<{ visit: Visit }>({
  async visit({ page, context }, use) {
    const faults: string[] = [];
    const host = createServer(({ url = "", method }, response) => {
      const name = url.slice(subfolder.length) || "index.html";
      if (method !== "GET" || !url.startsWith(subfolder)) {
        faults.push(`${method ?? ""} ${url}`);
      }
      readFile(join(build, "page", name)).then(
        (content) =>
          response.writeHead(200, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(content),
        () => {
          faults.push(`no file ${url}`);
          response.writeHead(404).end();
        },
      );
    }).listen(0, "127.0.0.1");
    await once(host, "listening");
    const origin = `http://127.0.0.1:${(host.address() as AddressInfo).port}`;
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    context.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));

    const visit = new Visit(page, host);
    await page.goto(origin + subfolder);
    await use(visit);
    visit.stopHost();
    expect(faults).toEqual([]);
  },
});
