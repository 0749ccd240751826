import { messageOf, notice } from "../jobs/activity.ts";
import { foreground } from "../jobs/runner.ts";
import { followWork } from "./character.ts";
import { followGallery } from "./gallery.ts";
import { followMotion } from "./motions.ts";
import { keepStoringWork, restoreWork } from "./storage.ts";
import { catalogue } from "./work.ts";

export async function start(): Promise<void> {
  const asked = foreground.run({ signal: new AbortController().signal }, "catalogue");
  asked.then(
    (answer) => (catalogue.value = answer),
    (error: unknown) => {
      notice.value = `Sinew could not start. It needs a browser with WebAssembly's SIMD and exceptions: ${messageOf(error)}`;
    },
  );
  await restoreWork();
  keepStoringWork();
  followWork();
  followMotion();
  followGallery();
}
