// The user's analyses, in the browser's storage. Every later version must read what this one stores.
//
// No two writers share a key, so one tab cannot overwrite another. Each opening of an analysis saves under a new
// id, `FAMILY.WRITER`, and takes away the version that it started from only if nobody has changed that since.
// This is localStorage because its writes are done when they return: a reload cannot outrun them.

import { fromBase64, toBase64 } from "../browser/bytes.ts";
import { storage } from "../browser/storage.ts";
import type { Project } from "../engine/protocol.ts";

export interface Work {
  id: string;
  title: string;
  /** In milliseconds since 1970. */
  changed: number;
  project: Project;
}

interface Stored extends Omit<Work, "id" | "project">, Omit<Project, "files"> {
  files: [path: string, content: string | { base64: string }][];
}

export type Trouble = "full" | "unavailable";

const PREFIX = "oddsmith.work.1.";

/** What storage would not take. It lasts as long as the tab. */
const unsaved = new Map<string, string>();
const listeners = new Set<() => void>();
let trouble: Trouble | undefined;

const tell = () => {
  for (const listener of listeners) listener();
};

addEventListener("storage", tell);
addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

/** Hears of every change, in this tab or another. Returns the way to stop. */
export function watchShelf(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Why some work is not in storage, if any is not. */
export const shelfTrouble = () => (unsaved.size > 0 ? trouble : undefined);

export const isOnShelf = (id: string) => textOf(id) !== undefined;

export const isUnsaved = (id: string) => unsaved.has(id);

/** The newest first. */
export const allWork = () => newestFirst(ids());

/** That version or, if a later one has taken its place, the newest of its family. */
export const findWork = (id: string): Work | undefined => read(id) ?? newestFirst(relatives(id))[0];

/** The other versions of an analysis, which other tabs have made. */
export const relatives = (id: string) => ids().filter((other) => other !== id && familyOf(other) === familyOf(id));

export function removeWork(id: string) {
  erase(id);
  for (const [other, text] of unsaved) write(other, text);
  tell();
}

/** Saves one opening of an analysis. */
export class Writer {
  readonly id: string;
  #source: { id: string; text: string | undefined } | undefined;

  /** `from` is the version that was opened, unless the analysis is new. */
  constructor(from?: string) {
    this.id = `${from ? familyOf(from) : token()}.${token()}`;
    this.#source = from ? { id: from, text: textOf(from) } : undefined;
  }

  save(project: Project, title: string) {
    const files = Object.entries(project.files).map(([path, content]): Stored["files"][number] => [
      path,
      typeof content === "string" ? content : { base64: toBase64(content) },
    ]);
    const stored: Stored = { ...project, files, title, changed: Date.now() };
    const source = this.#source;
    if (source?.text === undefined || textOf(source.id) !== source.text) {
      write(this.id, JSON.stringify(stored));
    } else {
      // There may be room for only one of the two.
      const wasStored = !unsaved.has(source.id);
      erase(source.id);
      if (!write(this.id, JSON.stringify(stored)) && wasStored) write(source.id, source.text);
    }
    tell();
  }
}

/** Returns its id. */
export function addWork(project: Project, title: string): string {
  const writer = new Writer();
  writer.save(project, title);
  return writer.id;
}

const token = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");

const familyOf = (id: string) => id.split(".")[0];

const newestFirst = (some: string[]) => some.flatMap((id) => read(id) ?? []).sort((a, b) => b.changed - a.changed);

function ids(): string[] {
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(PREFIX));
  return [...new Set([...unsaved.keys(), ...keys.map((key) => key.slice(PREFIX.length))])];
}

const textOf = (id: string) => unsaved.get(id) ?? storage()?.getItem(PREFIX + id) ?? undefined;

function read(id: string): Work | undefined {
  try {
    const { title, changed, name, files, set }: Stored = JSON.parse(textOf(id) ?? "");
    const contents = files.map(([path, kept]) => [path, typeof kept === "string" ? kept : fromBase64(kept.base64)]);
    return { id, title, changed, project: { name, files: Object.fromEntries(contents), set } };
  } catch {
    return undefined;
  }
}

/** Whether storage took it. */
function write(id: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + id, text);
    unsaved.delete(id);
    return true;
  } catch (error) {
    trouble = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "unavailable";
    unsaved.set(id, text);
    return false;
  }
}

function erase(id: string) {
  unsaved.delete(id);
  storage()?.removeItem(PREFIX + id);
}
