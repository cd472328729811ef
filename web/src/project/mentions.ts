// A guess at the files that a text names, for when the library cannot say: they are not there yet, or it has a fault.

import type { Project } from "../engine/protocol.ts";
import { analysisPath, type Content, isToml } from "./project.ts";

/** Whatever stands between quotes. */
export function quoted(content: Content): string[] {
  const text = typeof content === "string" ? content : new TextDecoder().decode(content);
  return Array.from(text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g), ([, double, single]) =>
    (double ?? single ?? "").replace(/\\+/g, "/"),
  );
}

/** The paths that the TOML files give, each from the analysis's folder. */
export function pathsIn(files: Project["files"]): string[] {
  const resolve = (path: string, from: string) => {
    const folders = from.split("/").slice(0, -1);
    for (const part of path.split("/")) {
      if (part === "..") folders.pop();
      else if (part !== ".") folders.push(part);
    }
    return folders.join("/");
  };
  return Object.entries(files)
    .filter(([from]) => isToml(from))
    .flatMap(([from, content]) => quoted(content).map((path) => resolve(path, from)));
}

/** The analysis, the files that it names, and those that they name. */
export function namedFiles(project: Project): string[] {
  const named = new Set([analysisPath(project)]);
  for (const path of named) {
    const own = { [path]: project.files[path] ?? "" };
    const rules = isToml(path) ? quoted(own[path] ?? "").map((name) => `rules/${name}.toml`) : [];
    for (const other of [...pathsIn(own), ...rules]) if (Object.hasOwn(project.files, other)) named.add(other);
  }
  return [...named];
}
