// The user's analyses, in the browser's storage. Every later version must read what this one stores.
//
// Storage has no locks, so a record is never changed and no tab can overwrite another's. Each opening of an analysis
// has an id of its own, `FAMILY.WRITER`. Each save adds the record `ID.REVISION`, and takes away only the one that
// it was made from.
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

export const isOnShelf = (id: string) => recordOf(id) !== undefined;

export const isUnsaved = (id: string) => unsaved.has(recordOf(id) ?? "");

/** The newest first. */
export const allWork = () => newestFirst(ids());

/** That version or, if a later one has taken its place, the newest of its family. */
export const findWork = (id: string): Work | undefined => read(id) ?? newestFirst(relatives(id))[0];

/** The other versions of an analysis, which other tabs have made. */
export const relatives = (id: string) => ids().filter((other) => other !== id && familyOf(other) === familyOf(id));

export function removeWork(id: string) {
  for (const record of records()) if (idOf(record) === id) erase(record);
  for (const [record, text] of unsaved) write(record, text);
  tell();
}

/** Saves one opening of an analysis. */
export class Writer {
  readonly id: string;
  #revision = 0;
  /** The records that the next one replaces. */
  #earlier: string[];

  /** `from` is the version that was opened, unless the analysis is new. */
  constructor(from?: string) {
    this.id = `${from ? familyOf(from) : token()}.${token()}`;
    const opened = from && recordOf(from);
    this.#earlier = opened ? [opened] : [];
  }

  save(project: Project, title: string) {
    const files = Object.entries(project.files).map(([path, content]): Stored["files"][number] => [
      path,
      typeof content === "string" ? content : { base64: toBase64(content) },
    ]);
    const stored: Stored = { ...project, files, title, changed: Date.now() };
    const record = `${this.id}.${++this.#revision}`;
    // There may be no room for both, so the earlier one goes first, and comes back if this one does not fit.
    const kept = this.#earlier.map((earlier) => [earlier, storage()?.getItem(PREFIX + earlier)] as const);
    for (const earlier of this.#earlier) erase(earlier);
    this.#earlier = [record];
    if (!write(record, JSON.stringify(stored))) {
      for (const [earlier, text] of kept) if (text && write(earlier, text)) this.#earlier.push(earlier);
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

const idOf = (record: string) => record.slice(0, record.lastIndexOf("."));

const revisionOf = (record: string) => Number(record.slice(record.lastIndexOf(".") + 1));

function records(): string[] {
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(PREFIX));
  return [...unsaved.keys(), ...keys.map((key) => key.slice(PREFIX.length))];
}

const ids = () => [...new Set(records().map(idOf))];

/** Its latest. */
const recordOf = (id: string) =>
  records()
    .filter((record) => idOf(record) === id)
    .sort((a, b) => revisionOf(b) - revisionOf(a))[0];

function read(id: string): Work | undefined {
  const record = recordOf(id) ?? "";
  try {
    const { title, changed, name, files, set }: Stored = JSON.parse(
      unsaved.get(record) ?? storage()?.getItem(PREFIX + record) ?? "",
    );
    const contents = files.map(([path, kept]) => [path, typeof kept === "string" ? kept : fromBase64(kept.base64)]);
    return { id, title, changed, project: { name, files: Object.fromEntries(contents), set } };
  } catch {
    return undefined;
  }
}

/** Whether storage took it. */
function write(record: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + record, text);
    unsaved.delete(record);
    return true;
  } catch (error) {
    trouble = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "unavailable";
    unsaved.set(record, text);
    return false;
  }
}

function erase(record: string) {
  unsaved.delete(record);
  storage()?.removeItem(PREFIX + record);
}
