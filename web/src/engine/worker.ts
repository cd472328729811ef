// A worker's whole script.

import { Library } from "./library.ts";
import type { ToWorker } from "./messages.ts";

let library: Library | undefined;

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    library = new Library(data.module);
    return;
  }
  if (!library) throw new Error("the module comes before any request");
  const reply = library.ask(data.request, data.attached);
  postMessage(reply, { transfer: reply.attached.map((bytes) => bytes.buffer) });
};
