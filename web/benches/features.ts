// Each feature on all cores: features.ts FOLDER, where `cargo bench --bench speed -- feature/` has left its analyses.

import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { withTimer } from "./timing.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: features.ts FOLDER");
await withTimer(async (bestTime) => {
  for (const name of readdirSync(folder).sort()) {
    console.log(`${name}: ${await bestTime(readFileSync(join(folder, name), "utf8"), availableParallelism())} ms`);
  }
});
