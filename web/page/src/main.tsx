import { render } from "preact";
import { App } from "./interface/app.tsx";
import { start } from "./work/start.ts";

const page = document.getElementById("page");
if (page) {
  render(<App />, page);
}
void start();

// Browsers allow a service worker only on HTTPS and on localhost. Elsewhere the page works, but not offline.
if ("serviceWorker" in navigator && import.meta.env.PROD) {
  navigator.serviceWorker.register("./offline.js").catch(console.warn);
}
