// How soon the built page shows its first chart, and redraws after an edit: npx tsx benches/page.ts

import { pathToFileURL } from "node:url";
import { launch } from "../tools/chromium.ts";
import { inRepository } from "../tools/repository.ts";

const PAGE = pathToFileURL(process.env.ODDSMITH_PAGE ?? inRepository("target/web/oddsmith.html")).href;
const TIMES = 7;

/** In the page: `drawn(selector)` is the time of the first frame after a change that leaves such an element. */
const DRAWN = `const drawn = (selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector) && requestAnimationFrame(() => resolve(performance.now()));
  new MutationObserver(look).observe(document, { childList: true, subtree: true, attributes: true });
});`;

async function report(what: string, time: (round: number) => Promise<number>) {
  const times: number[] = [];
  for (let round = 0; round < TIMES; round++) times.push(Math.round(await time(round)));
  times.sort((a, b) => a - b);
  console.log(`${what}: ${times[TIMES >> 1]} ms (${times[0]} to ${times.at(-1)})`);
}

const browser = await launch();
try {
  await report("From opening to the first chart", async () => {
    const page = await browser.newPage();
    await page.addInitScript(`${DRAWN} window.first = drawn(".chart img");`);
    await page.goto(PAGE);
    return page.evaluate<number>("window.first").finally(() => page.close());
  });

  const page = await browser.newPage();
  await page.goto(`${PAGE}#example/hit-chance`);
  await page.getByText("weapon_plus").first().click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("\n[combatants.attacker]\nlevel = 1");
  await report("From an edit of hit-chance to its new chart", async (round) => {
    await page.getByText("Up to date").waitFor();
    await page.keyboard.press("Shift+ArrowLeft");
    await page.evaluate(`{ ${DRAWN}
      window.took = new Promise((resolve) => addEventListener("input", async ({ timeStamp }) => {
        await drawn(".answer[data-standing=stale]");
        resolve((await drawn(".answer:not([data-standing=stale])")) - timeStamp);
      }, { once: true, capture: true }));
    } undefined`);
    await page.keyboard.insertText(String(round + 2));
    return page.evaluate<number>("window.took");
  });
} finally {
  await browser.close();
}
