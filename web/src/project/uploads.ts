// The user's own files, as a new project or as part of one. Their bytes are never changed.

import type { Project } from "../engine/protocol.ts";
import { fromZip } from "./archive.ts";
import { type Content, checked, ENDINGS, fileName, hasEnding, isToml, MOST_BYTES, SIZE_LIMIT } from "./project.ts";

type Files = Project["files"];

const isZip = (name: string) => name.toLowerCase().endsWith(".zip");

/** An analysis with the files that it reads, or one zip of them. */
export async function openUploads(uploads: File[]): Promise<Project> {
  const zip = uploads.find(({ name }) => isZip(name));
  if (zip && uploads.length > 1) throw new Error("Open a zip by itself.");
  if (zip) return fromZip(new Uint8Array(await zip.arrayBuffer()));

  const files = await read(uploads);
  const isNamedByAnother = (name: string) =>
    Object.entries(files).some(([other, content]) => other !== name && isToml(other) && names(content, name));
  const [analysis, second] = Object.keys(files).filter((name) => isToml(name) && !isNamedByAnother(name));
  if (!analysis) throw new Error("None of these is an analysis, which ends in .toml. To use a table, add it to one.");
  if (second) throw new Error(`Open one analysis at a time: ${analysis} does not use ${second}.`);
  const { [analysis]: text = "", ...others } = files;
  const name = analysis.slice(0, -".toml".length);
  const own = { [`${name}.toml`]: text };
  return checked({ name, files: { ...own, ...place(others, own) } });
}

/** Each upload by the path at which it belongs in the project. */
export const placeUploads = async (uploads: File[], { files }: Project) => place(await read(uploads), files);

async function read(uploads: File[]): Promise<Files> {
  if (uploads.some(({ name }) => isZip(name))) throw new Error("A zip is a project of its own. Open it under My work.");
  const other = uploads.find(({ name }) => !hasEnding(name));
  if (other) {
    throw new Error(`${other.name} is not one of ${ENDINGS.join(" ")}. From a spreadsheet, save the table as CSV.`);
  }
  if (uploads.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new Error(`The page holds up to ${SIZE_LIMIT}.`);
  }
  const twin = uploads.find(({ name }, at) => uploads.findIndex((upload) => upload.name === name) < at);
  if (twin) throw new Error(`Two of these files are called ${twin.name}. Add one, rename it, and then add the other.`);
  const named = uploads.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]);
  return Object.fromEntries(await Promise.all(named));
}

/** A browser does not say which folder a file was in. So it goes where it is already asked for, or the usual place. */
function place(uploads: Files, present: Files): Files {
  const placed: Record<string, Content> = {};
  // Rules first, since they may ask for the tables.
  for (const [name, content] of Object.entries(uploads).sort(([a], [b]) => Number(isToml(b)) - Number(isToml(a)))) {
    const known = [...Object.keys(present), ...pathsIn({ ...present, ...placed })];
    placed[known.find((path) => fileName(path) === name) ?? (isToml(name) ? `rules/${name}` : name)] = content;
  }
  return placed;
}

/** Whatever stands between quotes. This only guesses at paths: the library says if one is missing. */
function quoted(content: Content): string[] {
  const text = typeof content === "string" ? content : new TextDecoder().decode(content);
  return Array.from(text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g), ([, double, single]) => double ?? single ?? "");
}

const names = (content: Content, name: string) =>
  quoted(content).some((text) => fileName(text) === name || `${text}.toml` === name);

/** The paths that the TOML files give, each from the analysis's folder. */
function pathsIn(files: Files): string[] {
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
