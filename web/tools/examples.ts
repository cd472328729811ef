// The page's examples and its list of built-in rules, from analyses/ and the tutorial.

import { existsSync, readdirSync } from "node:fs";
import { parse } from "smol-toml";
import { type BuiltinRules, type Example, TUTORIAL } from "../src/page/examples.ts";
import { inRepository, readText } from "./repository.ts";

export const gatherExamples = (): Example[] => [
  ...tutorial(),
  ...gallery().sort((a, b) => a.subject.localeCompare(b.subject, "en")),
];

export const gatherRulebook = (): BuiltinRules[] =>
  readdirSync(inRepository("analyses/rules"))
    .filter((file) => file.endsWith(".toml"))
    .map((file) => ({
      name: file.slice(0, -".toml".length),
      title: String(parse(readText(`analyses/rules/${file}`)).title ?? ""),
    }))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));

function gallery(): Example[] {
  const paths = readdirSync(inRepository("analyses"), { recursive: true, encoding: "utf8" }).sort();
  // Those in rules/ are built in.
  const tables = paths.filter((path) => path.endsWith(".csv") && !path.startsWith("rules/"));
  return paths
    .filter((path) => /^[^/]+\.toml$/.test(path))
    .map((path) => {
      const [name, text] = [path.slice(0, -".toml".length), readText(`analyses/${path}`)];
      const { title = name, description = "", subject = "More" } = parse(text);
      const own = tables.filter((table) => text.includes(`"${table}"`));
      return {
        name,
        subject: String(subject),
        title: String(title),
        description: String(description),
        files: Object.fromEntries([path, ...own].map((file) => [file, readText(`analyses/${file}`)])),
        picture: firstChart(name),
      };
    });
}

/** From the committed output, which a new analysis does not have yet. */
function firstChart(name: string): string | undefined {
  const index = `output/${name}/index.json`;
  if (!existsSync(inRepository(index))) return undefined;
  const { charts }: { charts: { name: string }[] } = JSON.parse(readText(index));
  return charts[0] && readText(`output/${name}/${charts[0].name}.svg`);
}

/** Each step that has an analysis, with the rules files that it takes from earlier steps. */
function tutorial(): Example[] {
  const files = readText("docs/tutorial.md")
    .split(/^## /m)
    .flatMap((step) =>
      Array.from(step.matchAll(/^```toml file=analyses\/(\S+)\n(.*?)^```/gms), ([, path = "", text = ""]) => {
        const heading = step.slice(0, step.indexOf("\n")).replace(/^\d+\. /, "");
        return { path, text, heading, name: path.replace(/^rules\/|\.toml$/g, "") };
      }),
    );
  const rules = files.filter(({ path }) => path.startsWith("rules/"));
  return files
    .filter((file) => !rules.includes(file))
    .map((analysis) => {
      const used = [analysis, ...rules.filter(({ name }) => analysis.text.includes(`"${name}"`))];
      return {
        name: analysis.name,
        subject: TUTORIAL,
        title: String(parse(analysis.text).title),
        description: analysis.heading,
        files: Object.fromEntries(used.map(({ path, text }) => [path, text])),
      };
    });
}
