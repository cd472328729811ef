// The engine by itself: that it agrees with the command, and outlives whatever a job does to its workers.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { Library } from "../src/engine/library.ts";
import type { Fault, Outcome, Project } from "../src/engine/protocol.ts";
import { TUTORIAL } from "../src/page/examples.ts";
import { launch } from "../tools/chromium.ts";
import { gatherExamples } from "../tools/examples.ts";
import { inRepository, readText } from "../tools/repository.ts";
import { bareEngine, wasm } from "./bare-engine.ts";
import { newTab, scratchFolder } from "./browser.ts";

type Texts = Project & { files: Record<string, string> };

const analysis = (text: string): Texts => ({ name: "mine", files: { "mine.toml": text } });

const COIN = analysis("measure.heads = 'chance(d2 == 1)'");
const ENDLESS = analysis("trials = 1_000_000_000_000\nengine = 'simulate'\nmeasure.m = 'mean(100d20kh10)'");

async function started(test: TestContext, cores: number) {
  const page = await newTab(test);
  await page.goto(bareEngine(scratchFolder(test)));
  const engine = await page.evaluateHandle((cores) => engineOn(cores), cores);
  const run = (project: Texts) => engine.evaluate((engine, project) => engine.run(project), project);
  const stillWorks = async () => assert.deepEqual(value(await run(COIN)).tables[0]?.rows, [["50%"]]);
  return { page, engine, run, stillWorks };
}

function value<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) assert.fail(outcome.fault.text);
  return outcome.value;
}

function fault(outcome: Outcome<unknown>): Fault {
  assert(!outcome.ok, "it has no fault");
  return outcome.fault;
}

/** Runs the command in a new folder that has these projects in `analyses`. */
function command(test: TestContext, projects: Texts[], ...args: string[]) {
  const folder = scratchFolder(test);
  for (const [path, text] of projects.flatMap(({ files }) => Object.entries(files))) {
    mkdirSync(dirname(join(folder, "analyses", path)), { recursive: true });
    writeFileSync(join(folder, "analyses", path), text);
  }
  assert(process.env.ODDSMITH, "set ODDSMITH to the path of the command");
  const ran = spawnSync(process.env.ODDSMITH, args, { cwd: join(folder, "analyses"), encoding: "utf8" });
  return { ...ran, output: join(folder, "output") };
}

function outputOf(test: TestContext, projects: Texts[]): string {
  const { status, stderr, output } = command(test, projects, "run", ".", "--out", "../output");
  assert.equal(status, 0, stderr);
  return output;
}

/** Every file must be the command's, but for the PNGs, which a canvas draws, and the lists that have their checksums. */
async function compareWithCommand(
  test: TestContext,
  cores: number,
  projects: Texts[],
  output = outputOf(test, projects),
) {
  const { engine } = await started(test, cores);
  const isCompared = (path: string) => !/\.(png|oddsmith)$/.test(path);
  const differing: string[] = [];
  for (const project of projects) {
    const found = await engine.evaluate(async (engine, project) => {
      const outcome = await engine.files(project, { rasterise: async () => new Uint8Array() });
      if (!outcome.ok) throw new Error(outcome.fault.text);
      const digest = async (bytes: Uint8Array<ArrayBuffer>) =>
        btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
      return Promise.all(outcome.value.map(async ({ path, bytes }) => [path, await digest(bytes)] as const));
    }, project);
    const own = new Map(found.filter(([path]) => path.startsWith(`${project.name}/`)));
    const saved = readdirSync(join(output, project.name)).map((name) => `${project.name}/${name}`);
    const digest = (path: string) =>
      createHash("sha256")
        .update(readFileSync(join(output, path)))
        .digest("base64");
    assert(own.has(`${project.name}/results.csv`));
    differing.push(...saved.filter((path) => !own.has(path) || (isCompared(path) && own.get(path) !== digest(path))));
    differing.push(...[...own.keys()].filter((path) => !saved.includes(path)));
  }
  assert.deepEqual(differing, []);
}

test("records.ts declares the types that the Rust has", () => {
  const declared = value(new Library(new WebAssembly.Module(wasm())).ask("declarations", []).outcome);
  if (process.env.UPDATE) writeFileSync(inRepository("web/src/engine/records.ts"), String(declared));
  assert.equal(readText("web/src/engine/records.ts"), declared);
});

test("the whole gallery has the command's figures, tables, charts and pages", async (test) => {
  const gallery = gatherExamples().filter(({ subject }) => subject !== TUTORIAL);
  assert.equal(gallery.length, readdirSync(inRepository("analyses")).filter((name) => name.endsWith(".toml")).length);
  await compareWithCommand(
    test,
    2,
    gallery.map(({ name, files }) => ({ name, files })),
    process.env.ODDSMITH_OUTPUT,
  );
});

test("so has one long cell or search, which several workers share", async (test) => {
  const cell = "trials = 60_000_000\nengine = 'simulate'\n[measure]\nm = 'sd(10d6 / d7)'\nall = 'distribution(d999)'";
  const search = `engine = "simulate"\nprecision = 0.0003\nmeasure.hit = "chance(20d6 >= goal)"
    break_even.even = { along = "goal", between = [20, 120], reaches = "30%" }`;
  await compareWithCommand(test, 3, [analysis(cell), { name: "search", files: { "search.toml": search } }]);
});

test("so have the benchmarks, which between them use every loop that is tuned for browsers", async (test) => {
  const sums = `[measure]\na = "mean(d999 - 500)"\nb = "mean(d9999 * d9999 - 50000000)"\nc = "mean(d(many) given d4 > 1)"
    d = "mean((d1000000 - 500000) * d1000000000)"\ne = "distribution(d(few))"\n[define]\nmany = "d2000"\nfew = "d100"`;
  const texts = readdirSync(inRepository("benches/analyses")).map((file) => readText(`benches/analyses/${file}`));
  const projects = [sums, ...texts].map((text, place) => {
    const rest = text.replace(/^(trials|engine) =.*$/gm, "");
    return { name: `a${place}`, files: { [`a${place}.toml`]: `engine = "simulate"\ntrials = 5000\n${rest}` } };
  });
  await compareWithCommand(test, 2, projects);
});

test("numbers past 32 bits and the deepest expressions come out as the command has them", async (test) => {
  const measures = [
    "mean(d1000000000 * d1000000000)",
    "distribution(4294967296 * d6 + d2)",
    "mean(3d6kh2 * 5000000000 + 2d4)",
    "median(10000d1000000000)",
    `mean(${"(1 + ".repeat(190)}d6${")".repeat(190)})`,
    `mean(${"max(1, ".repeat(190)}d6${")".repeat(190)})`,
    `mean(d6${" + d2".repeat(990)})`,
  ];
  const lines = measures.map((measure, place) => `m${place} = "${measure}"`);
  await compareWithCommand(test, 2, [
    analysis(`trials = 200\nseed = 9007199254740993\n[measure]\n${lines.join("\n")}`),
  ]);
});

test("a fault has the command's words, and its place as an editor counts", async (test) => {
  const { run } = await started(test, 2);
  const slip = analysis("title = 'Dice'\r\n[measure]\r\n'🎲' = 'mean(d6 + bonsu)'\r\n[define]\r\nbonus = 1");
  const late = analysis("engine = 'simulate'\nvary.n = '1..40'\nmeasure.m = 'mean(6 / (d6 + 30 - n))'");
  for (const project of [slip, late]) {
    assert.equal(fault(await run(project)).text, command(test, [project], "run", "mine.toml").stderr.trimEnd());
  }
  const [start, end] = [18, 23].map((column) => ({ line: 3, column }));
  assert.deepEqual(fault(await run(slip)).places, [{ file: "mine.toml", isBuiltin: false, start, end, label: "" }]);
});

test("a long run shows rough figures, sharper ones and progress, and stops when told to", async (test) => {
  const { engine, stillWorks } = await started(test, 2);
  const seen = await engine.evaluate(async (engine, project) => {
    const [stop, notes, shares] = [new AbortController(), [] as unknown[], [] as number[]];
    const stopIfSeen = () => notes.length > 1 && shares.length > 2 && stop.abort("enough");
    const reason = await engine
      .run(project, {
        signal: stop.signal,
        onRough: (report) => notes.push([report.isRough, report.notes[0]]) && stopIfSeen(),
        onProgress: (share) => shares.push(share) && stopIfSeen(),
      })
      .catch((reason) => reason);
    return { reason, notes: notes.slice(0, 2), share: shares.at(-1) ?? 0 };
  }, ENDLESS);
  const notes = ["1,000", "16,000"].map((trials) => [true, `1 cell, estimated from ${trials} trials.`]);
  assert.deepEqual([seen.reason, seen.notes], ["enough", notes]);
  assert(seen.share > 0 && seen.share < 0.1, `${seen.share}`);
  await stillWorks();
});

test("a job that is out of time is stopped, and its workers with it", async (test) => {
  const { page, engine, stillWorks } = await started(test, 1);
  // A quick roll is one call, which only ending its worker can stop.
  const job = engine.evaluate((engine) => engine.roll(["10000d100kh5000 + n", "n=1..1000"], { seconds: 1 }));
  const ended = (await page.waitForEvent("worker")).waitForEvent("close");
  const { kind, cause } = fault(await job);
  assert.deepEqual([kind, cause], ["heavy", "this was stopped after 1 second"]);
  await ended;
  await stillWorks();
});

test("a worker that fails in the middle of a run costs only that run", async (test) => {
  const { engine, stillWorks } = await started(test, 2);
  const outcome = await engine.evaluate(
    (engine, project) => engine.run(project, { onProgress: () => workers[0]?.dispatchEvent(new ErrorEvent("error")) }),
    ENDLESS,
  );
  assert.equal(fault(outcome).cause, "the browser stopped the work");
  await stillWorks();
});

test("running out of memory or stack is a message, and the next job is answered", async (test) => {
  // A browser with only 64 MB for each worker.
  const browser = await launch("--js-flags=--wasm-max-mem-pages=1024");
  test.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(bareEngine(scratchFolder(test)));
  const engine = await page.evaluateHandle(() => engineOn(1));
  const run = (text: string) =>
    engine.evaluate((engine, project) => engine.run(project), analysis(`trials = 100\n${text}`));
  const wide = "vary.n = '1..9'\nmeasure.m = 'distribution(d150000 + n)'";
  assert.equal(fault(await run(wide)).cause, "this needs more memory than the page has");
  // Both the calls and the nesting within each are inside the command's limits.
  const nested = (call: string) => `${"abs(".repeat(150)}${call}${")".repeat(150)}`;
  const calls = Array.from({ length: 190 }, (_, place) => `"f${place}(x)" = "${nested(`f${place + 1}(x)`)}"`);
  const deep = `measure.m = "mean(f0(d6))"\n[define]\n${calls.join("\n")}\n"f190(x)" = "x"`;
  assert.equal(fault(await run(deep)).cause, "this is nested too deeply for the browser");
  assert.deepEqual(value(await run("measure.m = 'mean(2d6)'")).tables[0]?.rows, [["7"]]);
});
