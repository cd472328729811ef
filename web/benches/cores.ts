// How much sooner a run ends on every core than on one: npx tsx benches/cores.ts

import { availableParallelism } from "node:os";
import { readText } from "../tools/repository.ts";
import { withTimer } from "./timing.ts";

const JOBS = {
  "many cells": readText("analyses/duel-by-system.toml"),
  "one long cell": `trials = 2_000_000\n${readText("benches/analyses/melee.toml")}`,
  "one search": `trials = 2_000_000\n${readText("benches/analyses/even-fight.toml")}`,
};

await withTimer(async (bestTime) => {
  for (const [name, text] of Object.entries(JOBS)) {
    const cores = availableParallelism();
    const [one, all] = [await bestTime(text, 1), await bestTime(text, cores)];
    console.log(`${name}: ${one} ms on one worker, ${all} ms on ${cores}, a ratio of ${(one / all).toFixed(2)}`);
  }
});
