import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { button, editor, link, open, PAGE, see, seeFigure, upToDate } from "./browser.ts";
import { d20, linkTo } from "./links.ts";

const hasFocus = (target: Locator) => target.evaluate((element) => element === document.activeElement);

async function tabTo(page: Page, target: Locator, key = "Tab") {
  await target.waitFor();
  for (let presses = 0; !(await hasFocus(target)); presses++) {
    assert(presses < 40, `the keyboard does not reach ${target}`);
    await page.keyboard.press(key);
  }
}

test("the keyboard alone opens an example, edits it and shares it", async (t) => {
  const page = await open(t);
  await tabTo(page, link(page, "Examples"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo(page, page.locator(".cards a").first());
  await page.keyboard.press("Enter");
  await tabTo(page, editor(page));
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(d20(17));
  await seeFigure(page, "20%");

  await tabTo(page, button(page, "Share"));
  await page.keyboard.press("Enter");
  await tabTo(page, button(page, "Copy the link"));
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert(await hasFocus(button(page, "Share")));
});

test("every screen fits a dark phone 360 pixels wide, with charts drawn for it", async (t) => {
  const page = await open(t, "", { viewport: { width: 360, height: 700 }, hasTouch: true, colorScheme: "dark" });
  const screens = {
    roll: "Up to date",
    gallery: "The tutorial, step by step",
    "my-work": "Nothing here yet",
    about: "shield-sundering",
    [linkTo(d20(2, "Long".repeat(40)))]: "Up to date",
    "example/hit-chance": "79.75%",
  };
  for (const [fragment, words] of Object.entries(screens)) {
    await page.goto(`${PAGE}#${fragment}`);
    await see(page, words);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, fragment);
  }

  const chart = page.locator(".chart img:visible").first();
  const colours = async () => {
    await upToDate(page);
    const svg = String(Buffer.from((await chart.getAttribute("src"))?.split(",")[1] ?? "", "base64"));
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    return [svg.match(/<rect [^>]*fill="(#\w+)"/)?.[1]?.toLowerCase(), background];
  };
  assert.equal(await chart.getAttribute("width"), "360");
  assert.deepEqual(await colours(), ["#15191e", "rgb(21, 25, 30)"]);
  const dark = await chart.getAttribute("src");
  await page.emulateMedia({ colorScheme: "light" });
  await page.locator(`img[src="${dark}"]`).waitFor({ state: "detached" });
  assert.deepEqual(await colours(), ["#ffffff", "rgb(255, 255, 255)"]);
});
