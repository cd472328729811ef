// What the page may ask of the library. `index.ts` has the engine that answers.

import type { Completions, Control, Fault, Report, RollReport, Show, Story, Theme } from "./records.ts";

export type * from "./records.ts";

/** An analysis and the files that it may read. */
export interface Project {
  /** The analysis is the file `${name}.toml`. */
  name: string;
  /** By their paths from the analysis's folder, such as `rules/mine.toml`. Bytes are read as the command reads a file. */
  files: Readonly<Record<string, Uint8Array | string>>;
  /** Each control's value, as in `oddsmith run --set NAME=VALUE`. */
  set?: Readonly<Record<string, string>>;
}

/** A fault is an answer, and so is a job that ran out of time or memory. Only an abort rejects, with the signal's reason. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; fault: Fault };

export interface Watch {
  /** Stops the work, in the middle of a cell if need be. */
  signal?: AbortSignal;
  /** Work that takes longer ends in a fault of the kind `heavy`. */
  seconds?: number;
  /** Hears the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

export interface RunOptions extends Watch {
  /** For charts that would be light. */
  theme?: Theme;
  /** Hears the controls as soon as the analysis is read, even if the run then fails. */
  onControls?: (controls: Control[]) => void;
  /** Hears reports from fewer trials, each sharper than the last. */
  onRough?: (report: Report) => void;
}

export interface RollOptions extends Watch {
  theme?: Theme;
  /** As `oddsmith roll --show`. */
  show?: Show;
}

export interface StoryOptions extends Watch {
  /** A label for each axis, by its name. An axis that is left out has its first case. */
  cell?: Readonly<Record<string, string>>;
  /** In digits, since a seed may be too large for a `number`. The analysis's own if left out. */
  seed?: string;
}

export interface FilesOptions extends Watch {
  /** Makes a chart's PNG, at twice the size that its SVG states. */
  rasterise: (svg: string) => Promise<Uint8Array<ArrayBuffer>>;
}

/** One file of the output folder. */
export interface SavedFile {
  /** From the output folder, as in `my-rule/results.csv` and `index.html`. */
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Calls may overlap. */
export interface Engine {
  /** `oddsmith roll`, with these arguments. A fault's `line` is the number of the argument. */
  roll(expressions: readonly string[], options?: RollOptions): Promise<Outcome<RollReport>>;
  /** `oddsmith run`. The same project in another theme is only drawn again. */
  run(project: Project, options?: RunOptions): Promise<Outcome<Report>>;
  /** What `oddsmith run` saves. It rolls no dice if the project has just been run. */
  files(project: Project, options: FilesOptions): Promise<Outcome<SavedFile[]>>;
  /** `oddsmith explain --rules`. */
  story(project: Project, options?: StoryOptions): Promise<Outcome<Story>>;
  /** What may be typed at `offset` in the file at `path`, which must be given as a string. */
  complete(project: Project, path: string, offset: number, options?: Watch): Promise<Outcome<Completions>>;
  /** The paths of the files that the analysis reads, its own included. */
  reads(project: Project, options?: Watch): Promise<Outcome<string[]>>;
  /** A file's text, as the command reads it. */
  decode(path: string, bytes: Uint8Array): Promise<Outcome<string>>;
  /** `oddsmith rules NAME`. */
  rules(name: string): Promise<Outcome<string>>;
}

export interface EngineParts {
  /** The WebAssembly file. */
  wasm: Uint8Array<ArrayBuffer> | Promise<Uint8Array<ArrayBuffer>>;
  /** Starts a classic worker on the bundle of `worker.ts`. */
  spawn: () => Worker;
  /** How many workers may roll dice at once. One for each core if left out. */
  cores?: number;
}
