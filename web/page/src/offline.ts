// The service worker. It keeps a copy of the page's own files, so that the page opens without a network.
declare const SITE: { version: string; files: string[] }; // vite.config.ts puts it in front.

interface WorkerEvents {
  install: { waitUntil(work: Promise<unknown>): void };
  activate: { waitUntil(work: Promise<unknown>): void };
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
}

const worker = self as unknown as {
  addEventListener<Name extends keyof WorkerEvents>(name: Name, listener: (event: WorkerEvents[Name]) => void): void;
  clients: { claim(): Promise<void> };
  registration: { scope: string };
};

const family = `sinew ${worker.registration.scope} `; // One host may hold several copies.
const cacheName = family + SITE.version;

async function dropOlderCopies(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The page itself comes from the network where there is one. All else has its content's hash in its name. */
async function answer(request: Request): Promise<Response> {
  const cache = await caches.open(cacheName);
  if (request.mode === "navigate") {
    return fetch(request).catch(async () => (await cache.match("./")) ?? Response.error());
  }
  return (await cache.match(request, { ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => {
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(SITE.files)));
});
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderCopies()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
