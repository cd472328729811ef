// A page that has only the engine, for the tests and benchmarks that drive it directly.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import type { Engine } from "../src/engine/protocol.ts";
import { inRepository, WEB } from "../tools/repository.ts";

declare global {
  /** Starts an engine in that page. */
  function engineOn(cores: number): Engine;
  /** Every worker that has been started there. */
  const workers: Worker[];
}

export const wasm = () => readFileSync(process.env.ODDSMITH_WASM ?? inRepository("target/web/oddsmith.wasm"));

const bundle = (contents: string) =>
  buildSync({ stdin: { contents, resolveDir: WEB }, bundle: true, format: "iife", write: false }).outputFiles[0]?.text;

/** Saves it in `folder`, and gives its address. */
export function bareEngine(folder: string): string {
  const script = bundle(`
    import { startEngine } from "./src/engine/index.ts";
    const source = URL.createObjectURL(new Blob([${JSON.stringify(bundle('import "./src/engine/worker.ts"'))}]));
    const wasm = Uint8Array.from(atob("${wasm().toString("base64")}"), (byte) => byte.charCodeAt(0));
    const spawn = () => workers[workers.push(new Worker(source)) - 1];
    Object.assign(globalThis, { workers: [], engineOn: (cores) => startEngine({ wasm, spawn, cores }) });
    // tsx puts this around the functions that tests pass to the page.
    globalThis.__name = (named) => named;
  `);
  const path = join(folder, "engine.html");
  writeFileSync(path, `<!doctype html><meta charset="utf-8"><script>${script}</script>`);
  return pathToFileURL(path).href;
}
