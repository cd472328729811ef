// Who does what in a run: first the cells, and then the break-evens. `src/analysis/split.rs` says why any order will do.

import type { Bytes } from "./messages.ts";
import type { HandedOn, Workload } from "./records.ts";

/** A helper's share of a long part takes about this many milliseconds. */
const SHARE = 300;
/** The milliseconds of trials that a part keeps to itself: when workers would soon stand idle, and when not. */
const [EAGER, PATIENT] = [60, 1500];
/** Break-evens take about this share of a run that has any. */
const BREAK_EVENS = 0.5;

type Span = { start: number; end: number };

export type Task = Work | Help;

export interface Work {
  kind: "work";
  parts: Span;
  patience: number;
  working: Bytes[];
}

export interface Help {
  kind: "help";
  long: LongPart;
  blocks: Span;
}

/** A part that has handed on its blocks. */
interface LongPart {
  part: number;
  working: Bytes;
  /** The blocks that nobody has taken, and how many a helper takes. */
  blocks: Span;
  share: number;
  count: number;
  done: number;
  found: Bytes[];
}

export class Schedule {
  readonly #cores: number;
  readonly #workload: Workload;
  /** Those of this stage that nobody has taken, in order. */
  #waiting: Span[];
  #resumed: Work[] = [];
  #long: LongPart[] = [];
  #finished = 0;
  /** No part from here on is wanted, as this one has a fault. */
  #failed = Number.POSITIVE_INFINITY;
  readonly #taken = new Set<Task>();

  constructor(workload: Workload, cores: number) {
    this.#cores = cores;
    this.#workload = workload;
    this.#waiting = [workload.cells];
  }

  get isOver(): boolean {
    const parts = [
      ...this.#waiting.map(({ start }) => start),
      ...this.#long.map(({ part }) => part),
      ...[...this.#resumed, ...this.#taken].map(partOf),
    ];
    return parts.every((part) => part >= this.#failed);
  }

  /** The share that is done. */
  get progress(): number {
    const [cells, breakEvens] = [size(this.#workload.cells), size(this.#workload.breakEvens)];
    const done = this.#long.reduce((sum, { done, count }) => sum + done / count, this.#finished);
    const ofCells = Math.min(done / cells, 1);
    return breakEvens ? ofCells * (1 - BREAK_EVENS) + (Math.max(done - cells, 0) / breakEvens) * BREAK_EVENS : ofCells;
  }

  needsCells(task: Task): boolean {
    return partOf(task) >= this.#workload.breakEvens.start;
  }

  /** Something to do, unless all that is left waits on others. */
  take(): Task | undefined {
    const task = this.#resumed.shift() ?? this.#takeBlocks() ?? this.#takeParts();
    if (task) this.#taken.add(task);
    return task;
  }

  /** A worker has finished the parts before `next`. It may have handed on the blocks of that one. */
  worked(task: Work, next: number, handedOn?: HandedOn & { working: Bytes }): void {
    this.#taken.delete(task);
    this.#finished += next - task.parts.start;
    if (handedOn) {
      const { blocks, milliseconds, working } = handedOn;
      const shares = this.#cores * Math.ceil(milliseconds / SHARE / this.#cores);
      const [count, share] = [size(blocks), Math.ceil(size(blocks) / shares)];
      this.#long.push({ part: next, working, blocks, share, count, done: 0, found: [] });
    }
    this.#wait({ start: handedOn ? next + 1 : next, end: task.parts.end });
    if (this.#finished === size(this.#workload.cells) && next > task.parts.start) this.#wait(this.#workload.breakEvens);
  }

  helped(task: Help, found: Bytes[]): void {
    const { long, blocks } = task;
    this.#taken.delete(task);
    long.found.push(...found);
    long.done += size(blocks);
    if (long.done < long.count) return;
    this.#long = this.#long.filter((other) => other !== long);
    const parts = { start: long.part, end: long.part + 1 };
    this.#resumed.push({ kind: "work", parts, patience: this.#patience(), working: [long.working, ...long.found] });
  }

  /** Gives up on `part` and all after it. */
  fail(part: number): void {
    this.#failed = Math.min(this.#failed, part);
  }

  #takeBlocks(): Help | undefined {
    const long = this.#long.find(({ part, blocks }) => part < this.#failed && size(blocks) > 0);
    if (!long) return;
    const [blocks, rest] = split(long.blocks, long.share);
    long.blocks = rest;
    return { kind: "help", long, blocks };
  }

  #takeParts(): Work | undefined {
    const first = this.#waiting[0];
    if (!first || first.start >= this.#failed) return;
    const [parts, rest] = split(first, Math.ceil(this.#partsWaiting() / (2 * this.#cores)));
    this.#waiting.shift();
    this.#wait(rest);
    return { kind: "work", parts, patience: this.#patience(), working: [] };
  }

  #wait(parts: Span): void {
    if (size(parts) > 0) this.#waiting = [...this.#waiting, parts].sort((one, other) => one.start - other.start);
  }

  #partsWaiting(): number {
    return this.#waiting.reduce((sum, parts) => sum + size(parts), 0);
  }

  #patience(): number {
    return this.#cores > 1 && this.#partsWaiting() < this.#cores ? EAGER : PATIENT;
  }
}

const size = ({ start, end }: Span) => end - start;

const partOf = (task: Task) => (task.kind === "work" ? task.parts.start : task.long.part);

function split({ start, end }: Span, most: number): [Span, Span] {
  const middle = Math.min(start + most, end);
  return [
    { start, end: middle },
    { start: middle, end },
  ];
}
