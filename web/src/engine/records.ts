// Made from the types in web/wasm/src, by `UPDATE=1 npx tsx --test tests/engine.spec.ts`.

export type Theme = "light" | "dark" | "print";

export type Show = "exactly" | "at_least" | "at_most";

/**
 * Lines count from 1. Columns count UTF-16 units from 0.
 */
export type Position = { line: number, column: number, };

export type Place = {
/**
 * A key of the project's `files`, unless it is built in.
 */
file: string, isBuiltin: boolean, start: Position, end: Position,
/**
 * A few words to show beside it, or none.
 */
label: string, };

export type Fault = {
/**
 * `input` is the file's fault; `heavy` ran out of time, memory or stack; `broken` is oddsmith's own.
 */
kind: "input" | "heavy" | "broken",
/**
 * What is wrong, in one sentence.
 */
cause: string,
/**
 * The first is the fault itself. There may be none.
 */
places: Array<Place>, notes: Array<string>,
/**
 * What to write instead.
 */
fixes: Array<string>,
/**
 * All of that, as the command prints it.
 */
text: string, };

export type Picture = { svg: string, width: number, height: number, };

export type Chart = {
/**
 * The name of its files, without an ending.
 */
name: string, alt: string, wide: Picture, narrow: Picture, };

export type Table = { name: string, title: string, header: Array<string>,
/**
 * How many columns, from the left, hold labels rather than figures.
 */
labelColumns: number,
/**
 * A large table is cut short here, with a note. The formats below are whole.
 */
rows: Array<Array<string>>, notes: Array<string>,
/**
 * Whether it lists the differences from a published table.
 */
isComparison: boolean, markdown: string, html: string, bbcode: string, csv: string, };

export type Axis = { name: string,
/**
 * The words for a reader.
 */
title: string, labels: Array<string>, };

export type Control = { name: string, label: string,
/**
 * As `set` would give it.
 */
value: string,
/**
 * The author's value.
 */
default: string, } & ({ "kind": "number", min: number, max: number, step: number, } | { "kind": "choice", options: Array<string>, } | { "kind": "yes_no" });

export type Report = { title: string, paragraphs: Array<string>, source: string | null,
/**
 * Whether it comes from fewer trials than the analysis asks for.
 */
isRough: boolean,
/**
 * Whether every figure is exact, so that more trials can only confirm them.
 */
isExact: boolean,
/**
 * A line for each figure that broke an expectation.
 */
failures: Array<string>, charts: Array<Chart>, tables: Array<Table>,
/**
 * The best play in words, as preformatted lines.
 */
play: Array<string>,
/**
 * What the command prints under its tables. The first says where the figures came from.
 */
notes: Array<string>, axes: Array<Axis>, controls: Array<Control>, };

export type RollSection = { heading: string, sentences: Array<string>,
/**
 * They have no names or titles, and their `csv` is as shown.
 */
tables: Array<Table>, };

export type RollReport = {
/**
 * Whether they are numbers, so that `show` bears on them.
 */
hasOutcomes: boolean, sections: Array<RollSection>,
/**
 * None if the rolls cannot share one.
 */
chart: Chart | null, csv: string, };

export type Story = {
/**
 * Each axis's name, and the label of its case.
 */
cell: Array<[string, string]>, seed: string,
/**
 * Preformatted.
 */
story: string,
/**
 * The rules in force, preformatted.
 */
rules: string,
/**
 * What the trial ran into, if anything. The story leads up to it.
 */
failure: Fault | null, };

export type Completion = { label: string, kind: "section" | "key" | "value" | "rules" | "attribute" | "name" | "function" | "table", detail: string, insert: string, };

export type Completions = {
/**
 * The offset, in UTF-16 units, at which the word to replace starts.
 */
from: number, options: Array<Completion>, };

export type Request = "declarations" | { "decode": { path: string, } } | { "rules": { name: string, } } | { "roll": { expressions: Array<string>, show: Show | null, theme: Theme, } } | { "complete": { project: Listing, path: string, offset: number, } } | { "inputs": { project: Listing, } } | { "open": { project: Listing, } } | { "story": { cell: { [key in string]: string }, seed: string | null, } } | "compile" | "learn" | { "work": { parts: { start: number, end: number, }, patience: number, } } | { "help": { part: number, blocks: { start: number, end: number, }, } } | { "sketch": { trials: number, patience: number | null, theme: Theme, } } | { "report": { theme: Theme, } } | "files" | { "list": { name: string, paths: Array<string>, } };

/**
 * A project. The contents of its `paths` are attached.
 */
export type Listing = { name: string, paths: Array<string>, set: Array<[string, string]>, };

/**
 * The work of a run.
 */
export type Workload = { cells: { start: number, end: number, },
/**
 * These parts need all the cells.
 */
breakEvens: { start: number, end: number, },
/**
 * About how many each cell has, if any.
 */
trials: number | null, };

/**
 * How far a worker got. The finished parts are attached, and then the working of the next if it was handed on.
 */
export type Worked = {
/**
 * The first part that is not finished.
 */
next: number, hasFailed: boolean, handedOn: HandedOn | null, };

export type HandedOn = { blocks: { start: number, end: number, },
/**
 * How long they would take one worker.
 */
milliseconds: number, };
