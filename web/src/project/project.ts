// What makes a project, wherever it came from: a link, a zip, the user's files or storage.

import type { Project } from "../engine/protocol.ts";

export type Content = Project["files"][string];

export const MOST_FILES = 200;
export const MOST_BYTES = 8_000_000;
export const SIZE_LIMIT = `${MOST_FILES} files and ${MOST_BYTES / 1e6} MB`;

export const ENDINGS = [".toml", ".csv", ".tsv", ".txt"];

export const analysisPath = ({ name }: Project) => `${name}.toml`;

export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const isToml = (path: string) => path.toLowerCase().endsWith(".toml");

export const hasEnding = (path: string) => ENDINGS.some((ending) => path.toLowerCase().endsWith(ending));

/** Why a file cannot have this path, if it cannot. Unzipped, it must stay in its folder and be only text. */
export function pathFault(path: string): string | undefined {
  if (path.length > 200) return "A file's name, with its folders, can have up to 200 characters.";
  if (/[\\:*?"<>|\p{Cc}]/u.test(path)) return `A file's name cannot hold \\ : * ? " < > or |.`;
  if (path.split("/").some((part) => /^$|^[. ]|[. ]$/.test(part))) {
    return "A file's or folder's name cannot be empty, or start or end with a dot or a space.";
  }
  if (!hasEnding(path)) return `A file's name must end in one of ${ENDINGS.join(" ")}`;
  return undefined;
}

const sizeOf = (content: Content) => (typeof content === "string" ? new Blob([content]).size : content.length);

/** The project, if it is one that a link or a zip can hold. Otherwise throws the reason. */
export function checked(project: Project): Project {
  const paths = Object.keys(project.files);
  const size = Object.values(project.files).reduce((sum, content) => sum + sizeOf(content), 0);
  if (paths.length > MOST_FILES || size > MOST_BYTES) throw new Error(`The page holds up to ${SIZE_LIMIT}.`);
  const fault = paths.map(pathFault).find(Boolean);
  if (fault) throw new Error(fault);
  if (new Set(paths.map((path) => path.toLowerCase())).size < paths.length) {
    throw new Error("Two files cannot have names that differ only in their capitals.");
  }
  if (project.name.includes("/") || !paths.includes(analysisPath(project))) {
    throw new Error("The analysis must end in .toml, and cannot be in a folder.");
  }
  return project;
}

/** The controls go back to the file's own values, which they would otherwise hide. */
export const withFiles = ({ name, files }: Project, changed: Project["files"]): Project => ({
  name,
  files: { ...files, ...changed },
});

export const withoutFile = ({ name, files }: Project, path: string): Project => ({
  name,
  files: Object.fromEntries(Object.entries(files).filter(([other]) => other !== path)),
});

export function withFileRenamed(project: Project, from: string, to: string): Project {
  if (to !== from && Object.hasOwn(project.files, to)) throw new Error(`There is already a file called ${to}.`);
  const files = Object.entries(project.files).map(([path, content]) => [path === from ? to : path, content]);
  const name = from === analysisPath(project) ? to.replace(/\.toml$/, "") : project.name;
  return checked({ ...project, name, files: Object.fromEntries(files) });
}
