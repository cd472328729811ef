// Chromium on the built page, opened from the disk as a user opens it.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { launch } from "../tools/chromium.ts";
import { inRepository } from "../tools/repository.ts";

export const PAGE = pathToFileURL(process.env.ODDSMITH_PAGE ?? inRepository("target/web/oddsmith.html")).href;

/** Only a guard against hangs. */
const TIMEOUT_MS = 90_000;

let shared: Promise<Browser> | undefined;
after(async () => (await shared)?.close());

/** A tab in a browser that has nothing stored. The test fails if any tab has an uncaught error or makes a request. */
export async function newTab(test: TestContext, options: BrowserContextOptions = {}): Promise<Page> {
  shared ??= launch();
  const context = await (await shared).newContext({ offline: true, locale: "en-GB", ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const mishaps: string[] = [];
  context.on("weberror", (error) => mishaps.push(String(error.error().stack)));
  context.on("request", (request) => {
    if (!/^(file:.*\.html(#|$)|data:|blob:)/.test(request.url())) mishaps.push(`a request for ${request.url()}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(mishaps, []);
  });
  return context.newPage();
}

export async function open(test: TestContext, fragment = "", options?: BrowserContextOptions): Promise<Page> {
  const page = await newTab(test, options);
  await page.goto(`${PAGE}#${fragment}`);
  return page;
}

export async function secondTab(page: Page, address = page.url()): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

export const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).first();

export const editor = (page: Page) => page.getByRole("textbox", { name: /^Text of/ });

/** Waits for these words to be on show. */
export const see = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Waits for this percentage in a table of the final answer, with or without zeros after it. */
export function seeFigure(page: Page, figure: string) {
  const name = new RegExp(`^${figure.replace(".", "\\.").replace("%", "(\\.0+)?%")}$`);
  return page.locator(".answer[data-standing=final]").getByRole("cell", { name }).first().waitFor();
}

export const upToDate = (page: Page) => see(page, "Up to date");

/** Replaces all the text in the editor. */
export async function write(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Opens a new analysis with this text. */
export async function start(test: TestContext, text: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await open(test, "my-work", options);
  await pick(page, "Open files", { "mine.toml": text });
  await editor(page).waitFor();
  return page;
}

export async function pick(page: Page, name: string, files: Record<string, string | Buffer>) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(
    Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })),
  );
}

export async function downloaded(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}

export function scratchFolder(test: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
