// The notices that must travel with the page.

import { readdirSync, readFileSync } from "node:fs";
import { inRepository, readText } from "./repository.ts";

/** `inputs` are the files that went into the page's scripts; `notices` is the file that credits the WebAssembly's. */
export function gatherLicences(inputs: string[], notices?: string): string {
  const libraries = new Set(inputs.flatMap((path) => path.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []));
  const usersOf = new Map<string, string[]>();
  for (const library of [...libraries].sort()) {
    const folder = `web/node_modules/${library}`;
    const file = readdirSync(inRepository(folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${library} has no licence file`);
    const licence = readText(`${folder}/${file}`);
    usersOf.set(licence, [...(usersOf.get(licence) ?? []), library]);
  }
  const sections = [
    ["oddsmith (MIT, or Apache-2.0 at your choice)", readText("LICENSE-MIT")],
    ...Array.from(usersOf, ([licence, users]) => [users.join(", "), licence]),
    ["The DejaVu fonts", readText("LICENSE-FONTS")],
    ...(notices ? [["Rust libraries", readFileSync(notices, "utf8")]] : []),
    ["The Apache License", readText("LICENSE-APACHE")],
  ];
  return sections.map(([heading, text]) => `== ${heading} ==\n\n${text?.trim()}`).join("\n\n\n");
}
