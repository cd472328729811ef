// How much sooner a run ends on every core than on one: npx tsx benches/cores.ts

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { bareEngine } from "../tests/bare-engine.ts";
import { launch } from "../tools/chromium.ts";
import { readText } from "../tools/repository.ts";

const REPEATS = 4;

const JOBS = {
  "many cells": readText("analyses/duel-by-system.toml"),
  "one long cell": `trials = 2_000_000\n${readText("benches/analyses/melee.toml")}`,
  "one search": `trials = 2_000_000\n${readText("benches/analyses/even-fight.toml")}`,
};

const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
const browser = await launch();
const page = await browser.newPage();
await page.goto(bareEngine(folder));

async function bestTime(text: string, cores: number): Promise<number> {
  return page.evaluate(
    async ({ text, cores, repeats }) => {
      const [engine, times] = [engineOn(cores), [] as number[]];
      for (let repeat = 0; repeat < repeats; repeat++) {
        const start = performance.now();
        // The remark keeps it from being taken for the last run.
        const outcome = await engine.run({ name: "bench", files: { "bench.toml": `# ${repeat}\n${text}` } });
        if (!outcome.ok) throw new Error(outcome.fault.text);
        times.push(performance.now() - start);
      }
      return Math.round(Math.min(...times));
    },
    { text, cores, repeats: REPEATS },
  );
}

for (const [name, text] of Object.entries(JOBS)) {
  const cores = availableParallelism();
  const [one, all] = [await bestTime(text, 1), await bestTime(text, cores)];
  console.log(`${name}: ${one} ms on one worker, ${all} ms on ${cores}, a ratio of ${(one / all).toFixed(2)}`);
}
await browser.close();
rmSync(folder, { recursive: true });
