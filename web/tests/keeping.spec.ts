import assert from "node:assert/strict";
import { test } from "node:test";
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import {
  button,
  downloaded,
  editor,
  link,
  newTab,
  open,
  PAGE,
  secondTab,
  see,
  seeFigure,
  start,
  write,
} from "./browser.ts";
import { d20, linkTo } from "./links.ts";

async function shelf(page: Page): Promise<string[]> {
  // A tab in the background draws only once a second.
  await page.bringToFront();
  await link(page, "My work").click();
  await page.getByRole("heading", { name: "My work" }).waitFor();
  return (await page.locator(".shelf a").allInnerTexts()).sort();
}

test("an edit survives a reload that follows at once, and opening a link does not replace it", async (t) => {
  const page = await open(t, "example/tutorial/sword");
  await write(page, d20(19, "Mine"));
  await seeFigure(page, "10%");
  await page.goto(`${PAGE}#example/tutorial/sword`);
  await link(page, "Open your copy").click();
  await seeFigure(page, "10%");
  await write(page, d20(18, "Mine"));
  await page.reload();
  await seeFigure(page, "15%");
  const address = page.url();

  await page.goto(`${PAGE}#${linkTo(d20(2, "Theirs"), {}, "sword")}`);
  await seeFigure(page, "95%");
  await button(page, "Edit a copy").click();
  await editor(page).waitFor();
  assert.deepEqual(await shelf(page), ["Mine", "Theirs"]);
  await button(page, "Delete Theirs").click();
  await button(page, "Delete").click();
  await link(page, "Theirs").waitFor({ state: "detached" });
  await page.goto(address);
  await seeFigure(page, "15%");
});

test("two tabs that change one analysis each keep their own", async (t) => {
  const first = await start(t, d20(11, "Both"));
  await seeFigure(first, "50%");
  const second = await secondTab(first);
  await seeFigure(second, "50%");

  await Promise.all([write(first, d20(16, "First")), write(second, d20(6, "Second"))]);
  for (const [tab, figure] of [
    [first, "25%"],
    [second, "75%"],
  ] as const) {
    await see(tab, "Another tab has changed this analysis too");
    await tab.reload();
    await seeFigure(tab, figure);
  }
  await see(second, "Second");
  assert.deepEqual(await shelf(first), ["First", "Second"]);
  await see(first, "one of 2 versions");

  for (const title of ["First", "Second"]) {
    await button(first, `Delete ${title}`).click();
    await button(first, "Delete").click();
  }
  await see(second, "This has been deleted from the browser");
  await write(second, d20(6, "Back"));
  await link(first, "Back").waitFor();
});

test("work stored by the first version of the page opens", async (t) => {
  const page = await open(t, "about");
  // Never change this text.
  const stored = String.raw`{"name":"old","files":[["old.toml","[controls]\nplus = { values = \"0..3\", default = 0 }\n[tables]\nt = \"t.csv\"\n[measure]\nhit = \"chance(d20 + plus >= t['a'].needs)\""],["t.csv",{"base64":"ayxuZWVkcwphLDE1Cg=="}]],"set":{"plus":"1"},"title":"Kept","changed":1799000000000}`;
  await page.evaluate((text) => {
    localStorage.setItem("oddsmith.work.1.family.writer.1", text);
    localStorage.setItem("oddsmith.work.1.broken.writer.1", "{");
  }, stored);
  assert.deepEqual(await shelf(page), ["Kept"]);
  await link(page, "Kept").click();
  await seeFigure(page, "35%");
});

test("full storage is told, keeps the last saved version, and takes the work once there is room", async (t) => {
  const page = await start(t, d20(11, "Before"));
  await see(page, "Up to date");
  await page.reload();
  await page.evaluate(() => {
    for (let [size, key] = [2 ** 23, 0]; size >= 1; key++) {
      try {
        localStorage.setItem(`filler${key}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await write(page, `${d20(16, "After")}# ${"remark ".repeat(50)}`);
  await see(page, "storage is full");
  await seeFigure(page, "25%");
  const other = await secondTab(page, `${PAGE}#my-work`);
  assert.deepEqual(await shelf(other), ["Before"]);

  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key.startsWith("filler")) localStorage.removeItem(key);
  });
  await editor(page).press("End");
  await page.keyboard.type(".");
  await see(page, "Saved in this browser");
  await link(other, "After").waitFor();
  assert.deepEqual(await shelf(other), ["After"]);
});

test("without storage the page says so, works, and still lets the work be downloaded", async (t) => {
  const page = await newTab(t);
  await page.addInitScript(
    `Object.defineProperty(window, "localStorage", { get() { throw new DOMException("denied", "SecurityError"); } })`,
  );
  await page.goto(`${PAGE}#my-work`);
  await button(page, "New analysis").click();
  // 3d6 reaches 16 in 10 ways of 216.
  await seeFigure(page, "4.63%");
  await write(page, d20(16, "Fragile"));
  await see(page, "does not let the page store anything");
  await seeFigure(page, "25%");
  await link(page, "My work").click();
  const files = unzipSync(await downloaded(page, "Download Fragile"));
  assert.equal(String(Buffer.from(files["analyses/my-analysis.toml"] ?? [])), d20(16, "Fragile"));

  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).accept();
});
