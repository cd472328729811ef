// The simulator on one worker against the command on one thread: simulator.ts COMMAND [WORD...]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bareEngine } from "../tests/bare-engine.ts";
import { launch } from "../tools/chromium.ts";
import { readText } from "../tools/repository.ts";

const REPEATS = 3;

/** Those of `cargo bench --bench speed -- loop/`, each with trials for about a fifth of a second. */
const WORKLOADS: [name: string, path: string, trials: number][] = [
  ["advantage", "tests/cases/speed/advantage", 500e6],
  ["ability", "tests/cases/speed/ability", 250e6],
  ["table", "benches/analyses/table", 100e6],
  ["exploding", "benches/analyses/exploding", 70e6],
  ["rerolled", "benches/analyses/rerolled", 80e6],
  ["rolled-count", "benches/analyses/rolled-count", 80e6],
  ["large-pool", "benches/analyses/large-pool", 3e6],
  ["blades", "benches/analyses/blades", 200e6],
  ["sets", "benches/analyses/sets", 50e6],
  ["risk-round", "benches/analyses/risk-round", 200e6],
  ["treasure", "benches/analyses/treasure", 20e6],
  ["32-bit", "benches/analyses/32-bit", 100e6],
  ["64-bit", "benches/analyses/64-bit", 60e6],
  ["long-repeat", "benches/analyses/long-repeat", 1e6],
  ["plain-duel", "benches/analyses/plain-duel", 10e6],
  ["duel", "tests/cases/speed/duel", 2e6],
  ["troll-duel", "benches/analyses/troll", 6e6],
  ["party", "tests/cases/speed/party", 1.5e6],
  ["melee", "benches/analyses/melee", 400e3],
  ["skirmish", "benches/analyses/skirmish", 250e3],
  ["house-rules", "benches/analyses/house-rules", 200e3],
  ["casters", "benches/analyses/casters", 400e3],
  ["dungeon-day", "benches/analyses/dungeon-day", 400e3],
  ["battle", "tests/cases/speed/battle", 120e3],
];

const [command, ...words] = process.argv.slice(2);
if (!command) throw new Error("usage: simulator.ts COMMAND [WORD...]");
const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
const browser = await launch();
const page = await browser.newPage();
await page.goto(bareEngine(folder));
const engine = await page.evaluateHandle(() => engineOn(1));

function natively(text: string): number {
  writeFileSync(join(folder, "bench.toml"), text);
  const start = performance.now();
  execFileSync(String(command), ["run", "bench.toml", "--threads", "1", "--no-charts"], { cwd: folder });
  return performance.now() - start;
}

const inTheBrowser = (text: string) =>
  engine.evaluate(async (engine, text) => {
    const start = performance.now();
    const outcome = await engine.run({ name: "bench", files: { "bench.toml": text } });
    if (!outcome.ok) throw new Error(outcome.fault.text);
    return performance.now() - start;
  }, text);

const ratios = [];
console.log("| Name | Command, ns a trial | Page | Ratio |\n|---|--:|--:|--:|");
for (const [name, path, trials] of WORKLOADS) {
  if (words.length > 0 && !words.some((word) => name.includes(word))) continue;
  const rest = readText(`${path}.toml`).replace(/^(trials|engine|seed) =.*$/gm, "");
  let [native, web] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let seed = 0; seed < REPEATS; seed++) {
    const text = `engine = "simulate"\ntrials = ${trials}\nseed = ${seed}\n${rest}`;
    native = Math.min(native, natively(text));
    web = Math.min(web, await inTheBrowser(text));
  }
  const each = (milliseconds: number) => Number(((milliseconds * 1e6) / trials).toPrecision(3));
  console.log(`| \`${name}\` | ${each(native)} | ${each(web)} | ${(web / native).toFixed(2)} |`);
  ratios.push(web / native);
}
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`\nThe geometric mean is ${mean.toFixed(2)}.`);
await browser.close();
rmSync(folder, { recursive: true });
