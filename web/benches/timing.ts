// Whole runs in a page that has only the engine.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bareEngine } from "../tests/bare-engine.ts";
import { launch } from "../tools/chromium.ts";

const REPEATS = 4;

/** The best time of an analysis on so many workers, in milliseconds. */
type Timer = (text: string, cores: number) => Promise<number>;

export async function withTimer(use: (bestTime: Timer) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(bareEngine(folder));
  await use((text, cores) =>
    page.evaluate(
      async ({ text, cores, repeats }) => {
        const [engine, times] = [engineOn(cores), [] as number[]];
        for (let repeat = 0; repeat < repeats; repeat++) {
          const start = performance.now();
          // The remark keeps it from being taken for the last run.
          const outcome = await engine.run({ name: "bench", files: { "bench.toml": `# ${repeat}\n${text}` } });
          if (!outcome.ok) throw new Error(outcome.fault.text);
          times.push(performance.now() - start);
        }
        for (const worker of workers.splice(0)) worker.terminate();
        return Math.round(Math.min(...times));
      },
      { text, cores, repeats: REPEATS },
    ),
  );
  await browser.close();
  rmSync(folder, { recursive: true });
}
