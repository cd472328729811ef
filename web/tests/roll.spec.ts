import assert from "node:assert/strict";
import { test } from "node:test";
import { downloaded, link, open, see, seeFigure, upToDate } from "./browser.ts";

test("the page opens on a roll, which follows the typing and survives a reload", async (t) => {
  const page = await open(t);
  await see(page, "Mean 10.5");
  const chart = page.locator(".chart img:visible");
  const first = await chart.getAttribute("src");

  // The box has the focus, and what is typed replaces the sample.
  await page.keyboard.type("2d6 + 1");
  await see(page, "Mean 8");
  await seeFigure(page, "16.67%");
  assert.notEqual(await chart.getAttribute("src"), first);
  assert.match(String(await downloaded(page, "Download every figure (CSV)")), /,13,0\.0277/);

  await page.reload();
  await see(page, "Mean 8");
  assert.equal(await page.getByLabel("What are the odds?").inputValue(), "2d6 + 1");
});

test("a slip in a roll is marked, and the last answer is shown as out of date", async (t) => {
  const page = await open(t);
  await upToDate(page);
  await page.getByLabel("What are the odds?").fill("d20\nd6r1");
  await see(page, "out of date");
  assert.match(await page.getByRole("alert").innerText(), /d6ro1/);
  assert.match(await page.getByRole("alert").locator("mark").innerText(), /r1/);
  assert.equal(await page.locator(".answer").getAttribute("data-standing"), "stale");
});

test("every sample, and every roll that the help shows, has an answer", async (t) => {
  const page = await open(t);
  const isAnswered = async (what: string) => {
    await page.locator(".status:not([data-phase=working])").waitFor();
    assert.deepEqual(await page.getByRole("alert").allInnerTexts(), [], what);
  };
  await upToDate(page);
  for (const sample of await page.locator(".samples button").all()) {
    await sample.click();
    await isAnswered(await sample.innerText());
  }
  await link(page, "Help").click();
  await page.getByText("target-20-saves").click();
  await see(page, "The built-in rules `target-20-saves`");
  await page.getByText("Licences").click();
  await see(page, /@codemirror\/view[\s\S]*fflate[\s\S]*preact[\s\S]*DejaVu/);

  const rolls = await page.locator(".glossary a").allInnerTexts();
  assert(rolls.length > 10);
  await link(page, "4dF").click();
  for (const roll of rolls) {
    await page.getByLabel("What are the odds?").fill(roll);
    await isAnswered(roll);
  }
});
