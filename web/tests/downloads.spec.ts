import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { unzipSync, zipSync } from "fflate";
import { button, downloaded, link, open, pick, scratchFolder, see, seeFigure } from "./browser.ts";

const FILES = {
  "blades.toml": '\ufeffrules = ["needs"]\r\n[vary]\r\nblade = { rows = "blades" }\r\n[measure]\r\nhit = "chance(hit)"',
  "needs.toml": '[tables]\nblades = "tables/blades.csv"\n[define]\nhit = "d20 + blades[blade].plus >= 13"\n',
  "blades.csv": Buffer.from("\ufeffblade;plus\r\nÉpée;2\r\nAxe;0\r\n", "utf16le"),
};

const PATHS = { "blades.toml": "", "needs.toml": "rules/", "blades.csv": "rules/tables/" };

function save(folder: string, path: string, content: string | Uint8Array) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

function command(folder: string, ...args: string[]) {
  assert(process.env.ODDSMITH, "set ODDSMITH to the path of the command");
  execFileSync(process.env.ODDSMITH, args, { cwd: folder, stdio: "pipe" });
}

const sizeOf = (png: Uint8Array) => [16, 20].map((at) => Buffer.from(png).readUInt32BE(at));

test("what is downloaded or copied is what the command writes, even from a dark screen", async (t) => {
  const reference = scratchFolder(t);
  for (const [name, folder] of Object.entries(PATHS)) {
    save(reference, `analyses/${folder}${name}`, FILES[name as keyof typeof FILES]);
  }
  command(reference, "run");
  const written = (path: string) => readFileSync(join(reference, path));

  const page = await open(t, "my-work", { colorScheme: "dark", permissions: ["clipboard-read", "clipboard-write"] });
  await pick(page, "Open files", FILES);
  await seeFigure(page, "50%");
  for (const name of ["hit.svg", "hit.csv"]) {
    assert.equal(String(await downloaded(page, `Download ${name}`)), String(written(`output/blades/${name}`)));
  }
  assert.deepEqual(sizeOf(await downloaded(page, "Download hit.png")), sizeOf(written("output/blades/hit.png")));
  for (const [format, ending] of Object.entries({ Markdown: "md", HTML: "html", BBCode: "bbcode" })) {
    await button(page, `Copy hit as ${format}`).click();
    await button(page, `Copy hit as ${format}`).waitFor({ state: "detached" });
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      String(written(`output/blades/hit.${ending}`)),
    );
  }

  await button(page, "Download").click();
  assert.deepEqual(await downloaded(page, "Every figure (results.csv)"), written("output/blades/results.csv"));
  const zip = await downloaded(page, "Everything (.zip)");
  const [entries, unzipped] = [unzipSync(zip), scratchFolder(t)];
  for (const path of ["analyses/rules/tables/blades.csv", "output/index.html", "output/blades/hit.png"]) {
    assert(path in entries, path);
  }
  for (const [path, bytes] of Object.entries(entries)) {
    save(unzipped, path, bytes);
    if (path.endsWith(".png")) assert.deepEqual(sizeOf(bytes), sizeOf(written(path)));
    else if (!path.endsWith(".oddsmith")) assert.deepEqual(Buffer.from(bytes), written(path), path);
  }
  command(unzipped, "run");
  command(unzipped, "check");

  await page.keyboard.press("Escape");
  await link(page, "My work").click();
  await pick(page, "Open files", { "blades.zip": zip });
  await seeFigure(page, "40%");
});

test("files that cannot be opened are refused with the reason", async (t) => {
  const page = await open(t, "my-work");
  const zip = (files: Record<string, Uint8Array>) => ({ "a.zip": Buffer.from(zipSync(files)) });
  const refusals: [Record<string, string | Buffer>, string][] = [
    [{ "monsters.xlsx": "PK" }, "save the table as CSV"],
    [{ "monsters.csv": "a,b" }, "None of these is an analysis"],
    [{ "a.zip": "not a zip" }, "zip is damaged"],
    [zip({ "a.toml": new Uint8Array(1) }), "no folder called analyses"],
    [zip({ "analyses/a.toml": new Uint8Array(8_000_001) }), "up to 200 files and 8 MB"],
  ];
  for (const [files, reason] of refusals) {
    await pick(page, "Open files", files);
    await see(page, reason);
  }
  await see(page, "Nothing here yet");
});

test("of several analyses the user picks one, and a table goes where a text from Windows asks for it", async (t) => {
  const page = await open(t, "my-work");
  const uses = (path: string) => `[tables]\nt = "${path}"\n[measure]\nhit = "chance(d20 >= t['a'].needs)"`;
  const files = {
    "here.toml": uses("Data\\\\Needs.csv"),
    "up.toml": uses("../needs.csv"),
    "needs.csv": "k,needs\na,15",
  };
  await pick(page, "Open files", files);
  await button(page, "here.toml").click();
  await seeFigure(page, "30%");
  assert.deepEqual(await page.getByLabel("Files").getByRole("button").allInnerTexts(), ["here.toml", "Data/Needs.csv"]);

  await link(page, "My work").click();
  await pick(page, "Open files", files);
  await button(page, "up.toml").click();
  await see(page, "take ../ out of the path");
});
