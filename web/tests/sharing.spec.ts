import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { launch } from "../tools/chromium.ts";
import {
  button,
  downloaded,
  editor,
  link,
  newTab,
  open,
  PAGE,
  pick,
  scratchFolder,
  see,
  seeFigure,
  start,
  write,
} from "./browser.ts";
import { d20, ENDLESS, linkTo, packed } from "./links.ts";

/** Never change this. d20 + bonus + plus >= 15, with the bonus set to 1, a rules file, and a table in UTF-16. */
const VERSION_1 =
  "v1.415.H4sIAAAAAAAAA02QwWrDMAyGdTbsHYROGzVpGsgYgWxsL7GD8cFJVBJwkxLb3UbpA-5R9hLbiJrBTub_JX2_5DON7sBUUeNdx4E07QfPgSpjViuL08GTLooHqw3NyXPYjszdX6EsF3_tbcOJdHlvrabAkaozNdOYAlW0o8tFxSF6xhrptR_aHmUI-yGGJ1JCxhoNCZ2sUqadxjhPPlglGKzxjCfnkzRSnmUlaex475KPWGOu0buG_VJ8kYE4LXjCi1Lm5OYPq66ZC2ie3gSzXi49B3YhzWxVPyxAans3tnzbFTlu8LrD5rp2MPLY7OhTwMcaZes7Uia6xnNYkyQhy7b__kcp0_F-GNkqmcEad6X6-W7Ag4MOGDQcwUOCADeg4BOO8CVuIfoZ3kXlon4BAkHvFMEBAAA";

test("a link of version 1 opens, with its files and its controls", async (t) => {
  const page = await open(t, VERSION_1);
  await seeFigure(page, "45%");
  await page.getByRole("rowheader", { name: "Épée" }).waitFor();
  assert.equal(await page.locator(".cm-editor").count(), 0);

  await page.getByLabel("Bonus to hit", { exact: true }).fill("4");
  await seeFigure(page, "60%");
  const [table] = await Promise.all([page.waitForEvent("download"), button(page, "Download hit.csv").click()]);
  assert.equal(table.suggestedFilename(), "hit (changed).csv");
  await page.waitForURL((address) => address.hash !== `#${VERSION_1}`);
  await page.reload();
  await seeFigure(page, "60%");
  await page.getByLabel("Bonus to hit", { exact: true }).fill("99");
  await see(page, "0 to 5");
  await seeFigure(page, "60%");
  await button(page, "Reset").click();
  await seeFigure(page, "30%");
});

const WITH_CONTROLS = `title = "Pick a die"
[define]
die = "d6"
lucky = false
[controls]
die = ["d6", "d20"]
lucky = [false, true]
[measure]
high = "chance(die + lucky >= 6)"
`;

test("a link and a saved page carry the analysis to a browser that has never seen it", async (t) => {
  const author = await start(t, WITH_CONTROLS);
  await seeFigure(author, "16.67%");
  await author.getByRole("combobox").selectOption("d20");
  await seeFigure(author, "75%");
  await button(author, "Share").click();
  const address = await author.getByLabel("Link", { exact: true }).inputValue();
  assert.match(address, /^oddsmith\.html#v1\./, "a link names no folder of the author's");
  const saved = join(scratchFolder(t), "saved.html");
  writeFileSync(saved, await downloaded(author, "Save as a page"));

  const reader = await open(t, "my-work");
  await reader.getByLabel("Were you sent a link?").fill(`(${address}).`);
  await button(reader, "Open the link").click();
  await seeFigure(reader, "75%");
  await reader.goto(pathToFileURL(saved).href);
  await seeFigure(reader, "75%");
  await reader.getByRole("checkbox").check();
  await seeFigure(reader, "80%");
  await link(reader, "Examples").click();
  await see(reader, "Start from a question");
  await link(reader, "oddsmith").click();
  await seeFigure(reader, "75%");

  const withoutScripts = await newTab(t, { javaScriptEnabled: false });
  await withoutScripts.goto(pathToFileURL(saved).href);
  await see(withoutScripts, "75%");

  // An edit takes the controls back to the text's own values.
  await author.keyboard.press("Escape");
  await write(author, WITH_CONTROLS.replace('"d20"', '"d8"'));
  await seeFigure(author, "16.67%");
});

test("a link has the files that any value of a control needs, and no others", async (t) => {
  const author = await start(
    t,
    '[controls.luck]\nNone = { define.plus = 0 }\nSome = { rules = ["lucky"] }\n[measure]\nhit = "chance(d20 + plus >= 11)"',
  );
  await button(author, "Add a file").click();
  await pick(author, "Choose files", { "lucky.toml": "[define]\nplus = 2", "players.csv": "name\nsecret" });
  await seeFigure(author, "50%");
  await button(author, "Share").click();
  await see(author, "mine.toml, rules/lucky.toml, remarks too");
  const address = await author.getByLabel("Link", { exact: true }).inputValue();
  assert.doesNotMatch(String(gunzipSync(Buffer.from(address.split(".").at(-1) ?? "", "base64url"))), /players|secret/);

  // Nor when it has a fault, as in a link that asks for help.
  await author.keyboard.press("Escape");
  await editor(author).press("ControlOrMeta+End");
  await author.keyboard.type("]");
  await button(author, "Share").click();
  await see(author, "mine.toml, rules/lucky.toml, remarks too");

  await author.goto(new URL(address.slice(address.indexOf("#")), PAGE).href);
  await button(author, "Edit a copy").waitFor();
  await author.getByRole("combobox").selectOption("Some");
  await seeFigure(author, "60%");
});

test("a link that cannot be opened says why", async (t) => {
  const page = await open(t, "about");
  const header = (fields: object) => packed(Buffer.from(`${JSON.stringify({ name: "a", set: {}, ...fields })}\n`));
  const cuts = [1, 2, 3, 5, 7, 8, 100, VERSION_1.length - 1].map((length) => [
    VERSION_1.slice(0, length),
    "is cut off",
  ]);
  const refusals = [
    ...cuts,
    [`${VERSION_1.slice(0, 100)}...${VERSION_1.slice(-20)}`, "is cut off"],
    [`${VERSION_1.slice(0, 100)}${VERSION_1[100] === "A" ? "B" : "A"}${VERSION_1.slice(101)}`, "is damaged"],
    [VERSION_1.replace("v1", "v2"), "a later version"],
    [packed(Buffer.from("null\n")), "is damaged"],
    [header({ files: [["a.toml", 5]] }), "is damaged"],
    [header({ files: [["b.toml", 0]] }), "The analysis must"],
    [linkTo("", { "../../up.toml": "" }), "start or end with a dot"],
    [linkTo("", { "run-me.bat": "" }), "must end in"],
    [packed(Buffer.alloc(200_000_000)), "too large to open"],
  ];
  for (const [fragment, reason = ""] of refusals) {
    await page.goto(`${PAGE}#${fragment}`);
    assert.match(await page.getByRole("alert").innerText(), new RegExp(reason));
    await link(page, "My work").click();
    await see(page, "Nothing here yet");
  }
});

test("a stranger's words stay words, on the page and in a saved copy", async (t) => {
  const words = `</title></script></style><img src=x.png onerror=window.ran=1><script>window.ran=1</script>`;
  const text = `title = '${words}'\ndescription = '${words}'\nsource = '${words}'
[controls]\nplus = { values = "0..1", default = 0, label = '${words}' }
[vary.kind]\n'${words}' = {}\nother = {}
[measure]\nhit = "chance(d20 + plus >= 11)"\n[labels]\nhit = '${words}'\n`;
  const page = await open(t, linkTo(text));
  const isOnlyText = async () => {
    await seeFigure(page, "50%");
    assert.equal(await page.locator("h1").innerText(), words);
    await page.getByRole("rowheader", { name: words }).waitFor();
    assert.equal(await page.locator("img:not([src^='data:']), #app script").count(), 0);
    assert.equal(await page.evaluate("window.ran"), undefined);
  };
  await isOnlyText();
  await button(page, "Share").click();
  const [saved, html] = [join(scratchFolder(t), "saved.html"), await downloaded(page, "Save as a page")];
  assert(!/<img src=x|<script>window/.test(String(html).replaceAll(/ alt="[^"]*"/g, "")));
  writeFileSync(saved, html);
  await page.goto(pathToFileURL(saved).href);
  await isOnlyText();
});

test("the page's policy would stop a script or a request that got past the escaping", async (t) => {
  const server = createServer((_, response) => response.end());
  let connections = 0;
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${PAGE}#about`);
  await page.evaluate((address) => {
    const refused = new Set();
    const output = document.body.appendChild(document.createElement("output"));
    addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
      output.value = [...refused.add(effectiveDirective)].sort().join();
    });
    document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }));
    document.body.insertAdjacentHTML("beforeend", `<img src="${address}" onerror="window.ran = 1">`);
    fetch(address).catch(() => {});
  }, address);
  await see(page, "connect-src,img-src,script-src-attr,script-src-elem");
  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.equal(connections, 0);
});

test("a link that is too heavy is stopped, and the page still works, also after a reload", async (t) => {
  const page = await newTab(t);
  await page.clock.install();
  await page.goto(`${PAGE}#${linkTo(ENDLESS)}`);
  const isStopped = async () => {
    await see(page, "Rough figures, being sharpened");
    await page.clock.fastForward(21_000);
    await see(page, "Stopped. These figures are rough.");
    assert.match(await page.getByRole("alert").innerText(), /20 seconds/);
  };
  await isStopped();
  await page.reload();
  await isStopped();
  await page.goto(`${PAGE}#${linkTo(d20(2))}`);
  await seeFigure(page, "95%");
});
