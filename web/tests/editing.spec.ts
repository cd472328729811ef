import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { inRepository } from "../tools/repository.ts";
import { button, editor, link, open, PAGE, pick, see, seeFigure, start, upToDate, write } from "./browser.ts";
import { d20, ENDLESS } from "./links.ts";

test("the whole gallery and the tutorial are one step away, ready to edit", async (t) => {
  const page = await open(t);
  await link(page, "Examples").click();
  await see(page, "The tutorial, step by step");
  const listed = await page.locator(".cards a").evaluateAll((links) => links.map((a) => a.getAttribute("href")));
  const gallery = readdirSync(inRepository("analyses")).flatMap((file) => file.match(/^(.*)\.toml$/)?.[1] ?? []);
  const tutorial = ["sword", "systems", "duel", "party", "spells"].map((name) => `tutorial/${name}`);
  assert.deepEqual(listed.sort(), [...gallery, ...tutorial].map((name) => `#example/${name}`).sort());

  await page.getByRole("searchbox").fill("Crushing blows");
  await page.getByRole("link", { name: /Do crushing blows/ }).click();
  await button(page, "rules/crushing-blows.toml").click();
  await see(page, "smash_shield");
  await page.locator(".chart").first().waitFor();

  await page.goBack();
  await page.getByRole("link", { name: /How often does a first-level man/ }).click();
  // 2d20kh1 >= 10 is 1 - (9/20)^2.
  await seeFigure(page, "79.75%");
  await page.goto(`${PAGE}#example/when-to-drink`);
  await page.locator("pre", { hasText: /Best play[\s\S]*otherwise/ }).waitFor();
  await page.goto(`${PAGE}#example/magic-sword-hits`);
  await page.getByRole("slider").first().press("ArrowRight");
  await see(page, "(was ");
  await link(page, "My work").click();
  await see(page, "Nothing here yet");
});

test("results follow the typing, and a fault is underlined with the command's message", async (t) => {
  const page = await start(t, d20(11));
  await seeFigure(page, "50%");
  await write(page, d20(16));
  await seeFigure(page, "25%");

  await write(page, 'title = "Épée 🎲"\n[measure]\n"🎲" = "chance(d20 >= targit)"\n[define]\ntarget = 3\n');
  await see(page, "out of date");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "targit");
  assert.match(await page.getByRole("alert").innerText(), /targit[\s\S]*line 3[\s\S]*target/);
  assert.equal(
    await page
      .getByRole("button", { name: /^(Copy|Download .*\.)/ })
      .filter({ visible: true })
      .count(),
    0,
  );

  await button(page, "mine.toml, line 3").click();
  await page.waitForFunction(() => document.activeElement?.classList.contains("cm-content"));
  for (let letter = 0; letter < "targit".length; letter++) await page.keyboard.press("Delete");
  await page.keyboard.insertText("target ");
  await seeFigure(page, "90%");
  assert.equal(await page.locator(".cm-lintRange").count(), 0);
});

test("the editor completes keys, built-in rules and attributes", async (t) => {
  const page = await start(t, "");
  const complete = async (before: string, typed: string, offered: string) => {
    await write(page, before);
    await page.keyboard.type(typed);
    await page
      .getByRole("option", { name: new RegExp(`^${offered}(?![-_])`) })
      .first()
      .click();
    return (await editor(page).innerText()).split("\n").at(-1) ?? "";
  };
  assert.match(await complete("\n", "descr", "description"), /^description/);
  assert.match(await complete("rules = [", '"shield-sund', "shield-sundering"), /^rules = \["shield-sundering/);
  assert.match(await complete('rules = ["odnd"]\n[combatants.attacker]\n', "weapon_pl", "weapon_plus"), /^weapon_plus/);

  // A word that is already whole leaves the Enter key alone.
  await write(page, 'rules = ["odnd"]\n[combatants.attacker]\n');
  await page.keyboard.type("shield = tr");
  await page.getByRole("option", { name: /^true/ }).waitFor();
  await page.keyboard.type("ue");
  await page.getByRole("listbox").waitFor({ state: "detached" });
});

test("long work shows rough figures as rough, can be stopped, and gives way to an edit", async (t) => {
  const page = await start(t, ENDLESS);
  await see(page, "Rough figures, being sharpened");
  await page.getByRole("progressbar").waitFor();
  assert.match(await page.locator("td").first().innerText(), /^≈(4|5)\d/);
  assert.equal(await page.getByRole("button", { name: /^Copy/ }).count(), 0);
  await button(page, "Download").click();
  assert(await button(page, "Everything (.zip)").isDisabled());
  await page.keyboard.press("Escape");

  await button(page, "Stop").click();
  await see(page, "Stopped. These figures are rough.");
  await button(page, "Run to the end").click();
  await see(page, "Rough figures, being sharpened");
  await write(page, d20(20));
  await seeFigure(page, "5%");
});

test("tables and rules files are picked, dropped, edited, renamed and removed", async (t) => {
  const text = 'rules = ["mine-too"]\n[tables]\nblades = "data/blades.csv"\n[vary]\nblade = { rows = "blades" }\n';
  const page = await start(t, `${text}[measure]\nhit = "chance(d20 + blades[blade].plus >= target)"\n`);
  await see(page, "There is a fault");
  await button(page, "Add a file").click();
  await pick(page, "Choose files", { "blades.csv": Buffer.from("\ufeffblade,plus\r\nÉpée,2\r\n", "utf16le") });
  await button(page, "data/blades.csv").click();
  await editor(page).getByText("Épée,2").waitFor();

  const drop = async (target: number) => {
    const dataTransfer = await page.evaluateHandle((rules) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([rules], "mine-too.toml"));
      return transfer;
    }, `[define]\ntarget = ${target}\n`);
    await editor(page).dispatchEvent("drop", { dataTransfer });
  };
  await drop(13);
  await seeFigure(page, "50%");
  await drop(18);
  await button(page, "Replace").click();
  await seeFigure(page, "25%");
  await write(page, "blade,plus\nÉpée,3\n");
  await seeFigure(page, "30%");

  await button(page, "Rename").click();
  for (const [name, reason] of [
    ["../up.csv", "start or end with a dot"],
    ["mine.toml", "already a file"],
    ["blades.exe", "must end in"],
  ] as const) {
    await page.getByLabel("Name", { exact: true }).fill(name);
    await page.keyboard.press("Enter");
    await see(page, reason);
  }
  await page.getByLabel("Name", { exact: true }).fill("swords.csv");
  await page.keyboard.press("Enter");
  await see(page, "out of date");
  await button(page, "Remove").click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await button(page, "swords.csv").waitFor({ state: "detached" });
});

test("the story of a trial follows the chosen case, and another can be rolled", async (t) => {
  const page = await start(t, '[vary]\nsides = [4, 1000000]\n[define]\nroll = "d(sides)"\n[measure]\nm = "mean(roll)"');
  await upToDate(page);
  await button(page, "One trial").click();
  await see(page, "That was seed 0");
  const story = page.locator(".story .answer[data-standing=final] pre");
  await page.getByRole("combobox").selectOption("1000000");
  const first = await story.filter({ hasText: /\b\d{4,}/ }).innerText();
  await button(page, "Roll another trial").click();
  await see(page, "That was seed 1");
  assert.notEqual(await story.innerText(), first);
});
