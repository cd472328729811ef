// One run, on every core.

import { Refusal } from "./faults.ts";
import type { Opened } from "./opened.ts";
import { type Hand, type Pool, promiseWithEnds, unlessAborted } from "./pool.ts";
import type { RunOptions } from "./protocol.ts";
import type { Workload } from "./records.ts";
import { Schedule, type Task } from "./schedule.ts";

/** Each worker compiles the whole analysis, so a run has only a few until it has lasted so many milliseconds. */
const [FIRST_WORKERS, BRIEF] = [2, 80];
/** The trials of the first rough figures, and how many times as many the next have. */
const [FIRST_TRIALS, GROWTH] = [1000, 16];
/** Rough figures that would take more milliseconds than this, as those of many searches can, wait for a very long run. */
const AT_ONCE = 2500;
/** The results of a run within the limits are smaller. Past this, the last worker goes on alone and meets the limit. */
const MOST_BYTES = 400e6;

export class Run {
  readonly #pool: Pool;
  readonly #project: Opened;
  readonly #options: RunOptions;
  /** Aborted once the shared work is over, for whatever reason. */
  readonly #stop = new AbortController();
  readonly #over = promiseWithEnds<void>();
  #changed = promiseWithEnds<void>();
  #schedule?: Schedule;
  #isRead = false;
  #start = 0;
  #progress = 0;
  #bytes = 0;

  constructor(pool: Pool, project: Opened, options: RunOptions) {
    this.#pool = pool;
    this.#project = project;
    this.#options = options;
  }

  /** Adds to the project's finished parts until none is left, or one has a fault. */
  async share(signal: AbortSignal): Promise<void> {
    const hire = (workers: number) => {
      for (let hired = 0; hired < workers; hired++) {
        this.#pool.lend(this.#project, (hand) => this.#keepBusy(hand)).catch(this.#over.reject);
      }
    };
    const first = Math.min(this.#pool.cores, FIRST_WORKERS);
    hire(first);
    const timer = setTimeout(hire, BRIEF, this.#pool.cores - first);
    try {
      await unlessAborted(this.#over.promise, signal);
    } finally {
      clearTimeout(timer);
      this.#stop.abort();
    }
  }

  async #keepBusy(hand: Hand): Promise<void> {
    const { signal } = this.#stop;
    await this.#project.openIn(hand, signal);
    if (!this.#isRead) this.#options.onControls?.(this.#project.controls);
    this.#isRead = true;
    const workload = (await hand.ask("compile", [], signal)).value;
    const sketcher = !this.#schedule && this.#options.onRough ? new Sketcher(workload) : undefined;
    this.#start ||= performance.now();
    this.#schedule ??= new Schedule(workload, this.#pool.cores);
    const schedule = this.#schedule;
    while (!schedule.isOver) {
      const left = ((performance.now() - this.#start) * (1 - this.#progress)) / this.#progress;
      await sketcher?.sharpen(hand, left, this.#options, signal);
      const task = schedule.take();
      if (task) await this.#carryOut(hand, task, schedule);
      else if (!schedule.isOver) await unlessAborted(this.#changed.promise, signal);
    }
    this.#over.resolve();
  }

  async #carryOut(hand: Hand, task: Task, schedule: Schedule): Promise<void> {
    const { signal } = this.#stop;
    if (schedule.needsCells(task)) await this.#project.teach(hand, signal);
    if (task.kind === "help") {
      const { long, blocks } = task;
      const { value, attached } = await hand.ask({ help: { part: long.part, blocks } }, [long.working], signal);
      if (!value) schedule.fail(long.part);
      else schedule.helped(task, attached);
    } else {
      const { parts, patience } = task;
      const { value, attached } = await hand.ask({ work: { parts, patience } }, task.working, signal);
      const [finished = new Uint8Array(), working = new Uint8Array()] = attached;
      this.#project.finished.push(finished);
      this.#bytes += finished.length;
      if (value.hasFailed || this.#bytes > MOST_BYTES) schedule.fail(value.next);
      schedule.worked(task, value.next, value.handedOn ? { ...value.handedOn, working } : undefined);
    }
    // A part that hands on a second lot of blocks would seem to go back.
    this.#progress = Math.max(this.#progress, schedule.progress);
    this.#options.onProgress?.(this.#progress);
    this.#changed.resolve();
    this.#changed = promiseWithEnds();
  }
}

/** Has one worker show rough figures at once, and sharper ones whenever they would not hold up the end. */
class Sketcher {
  readonly #most: number;
  /** Those of the next sketch, if there is to be one. */
  #trials?: number;
  #lastTook = 0;

  constructor({ trials }: Workload) {
    this.#most = trials ?? Number.POSITIVE_INFINITY;
    this.#trials = Math.min(FIRST_TRIALS, Math.floor(this.#most / GROWTH)) || undefined;
  }

  /** `left` is how many milliseconds the run has to go, as far as can be told. */
  async sharpen(hand: Hand, left: number, { theme = "light", onRough }: RunOptions, signal: AbortSignal) {
    const [trials, start] = [this.#trials, performance.now()];
    const isWorthIt = this.#lastTook === 0 || (Number.isFinite(left) && 2 * GROWTH * this.#lastTook < left);
    if (!trials || !isWorthIt) return;
    this.#trials = undefined;
    try {
      const patience = this.#lastTook === 0 ? AT_ONCE : null;
      const report = (await hand.ask({ sketch: { trials, patience, theme } }, [], signal)).value;
      this.#lastTook = Math.max(performance.now() - start, 1);
      if (report) onRough?.(report);
      if (!report) this.#trials = trials;
      else if (!report.isExact && 4 * GROWTH * trials <= Math.min(this.#most, 2 ** 32)) this.#trials = GROWTH * trials;
    } catch (error) {
      // Few trials can fail where all would not, as when a chart names an outcome that they did not meet.
      if (!(error instanceof Refusal && error.fault.kind === "input")) throw error;
    }
  }
}
