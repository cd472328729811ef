// Makes the page: bundle.ts WASM PAGE [NOTICES], where NOTICES credits the libraries in the WebAssembly.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build } from "esbuild";
import { pageHtml } from "../src/page/html.ts";
import { gatherExamples, gatherRulebook } from "./examples.ts";
import { gatherLicences } from "./licences.ts";
import { WEB } from "./repository.ts";

const [wasm, page, notices] = process.argv.slice(2);
if (!wasm || !page) throw new Error("usage: bundle.ts WASM PAGE [NOTICES]");

async function bundle(entry: string, define: BuildOptions["define"] = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: WEB,
    entryPoints: [join("src", entry)],
    define,
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome111", "firefox115", "safari16.4"],
    legalComments: "none",
    metafile: true,
    write: false,
  });
  return { text: outputFiles.map(({ text }) => text).join(""), inputs: Object.keys(metafile.inputs) };
}

const worker = await bundle("engine/worker.ts");
const style = await bundle("styles/index.css");
const script = await bundle("main.tsx", { WORKER_SOURCE: JSON.stringify(worker.text) });
// Either would change where a browser finds the script's end.
if (/<!--|<\/script/i.test(script.text)) throw new Error("the script cannot stand inside an HTML file");

/** Only the page's own script runs, and nothing can be fetched or sent. CodeMirror writes its styles inline. */
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(script.text).digest("base64")}' 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const pack = (content: string | Buffer) => gzipSync(content, { level: 9 }).toString("base64");

const html = pageHtml({
  title: "oddsmith",
  placeholder: `<noscript><main class="column"><p>oddsmith needs JavaScript to work out the odds.</p></main></noscript>`,
  policy,
  style: style.text,
  script: script.text,
  blocks: {
    shared: "",
    wasm: pack(readFileSync(wasm)),
    examples: pack(JSON.stringify(gatherExamples())),
    rulebook: pack(JSON.stringify(gatherRulebook())),
    licences: pack(gatherLicences([...script.inputs, ...worker.inputs], notices)),
  },
});
mkdirSync(dirname(page), { recursive: true });
writeFileSync(page, html);
