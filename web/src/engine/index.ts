// The engine: the library, in workers.

import { Refusal, tooSlow } from "./faults.ts";
import type { Bytes } from "./messages.ts";
import { Opened } from "./opened.ts";
import { type Hand, Pool, unlessAborted } from "./pool.ts";
import type { Engine, EngineParts, Outcome, Project, RunOptions, SavedFile, Watch } from "./protocol.ts";
import type { Request } from "./records.ts";
import { Run } from "./run.ts";

export function startEngine(parts: EngineParts): Engine {
  const pool = new Pool(parts);
  /** The project that was run last. */
  let latest: Opened | undefined;

  function recall(project: Project): Opened {
    const opened = new Opened(project);
    return latest?.isSameAs(opened) ? latest : opened;
  }

  function ask<const R extends Request>(request: R, attached: readonly Uint8Array[], watch: Watch = {}) {
    return watched(watch, (signal) =>
      pool.lend(undefined, async (hand) => (await hand.ask(request, attached, signal)).value),
    );
  }

  /** Runs a project, unless that is done, and lends `conclude` a worker that knows all that was found. */
  function afterRun<T>(
    project: Project,
    options: RunOptions,
    conclude: (hand: Hand, signal: AbortSignal) => Promise<T>,
  ) {
    const opened = recall(project);
    latest = opened;
    return watched(options, async (signal) => {
      if (opened.isRun) options.onControls?.(opened.controls);
      else await new Run(pool, opened, options).share(signal);
      opened.isRun = true;
      return pool.lend(opened, async (hand) => {
        await opened.openIn(hand, signal);
        await opened.teach(hand, signal);
        return conclude(hand, signal);
      });
    });
  }

  return {
    roll(expressions, options = {}) {
      const { show = null, theme = "light" } = options;
      return ask({ roll: { expressions: [...expressions], show, theme } }, [], options);
    },

    run(project, options = {}) {
      const request = { report: { theme: options.theme ?? "light" } };
      return afterRun(project, options, async (hand, signal) => (await hand.ask(request, [], signal)).value);
    },

    files(project, { rasterise, ...watch }) {
      return afterRun(project, watch, async (hand, signal) => {
        const files = named(await hand.ask("files", [], signal));
        for (const file of files.filter(({ path }) => path.endsWith(".png"))) {
          file.bytes = await rasterise(new TextDecoder().decode(file.bytes));
        }
        const list = { name: project.name, paths: files.map(({ path }) => path) };
        const contents = files.map(({ bytes }) => bytes);
        return [...files, ...named(await hand.ask({ list }, contents, signal))];
      });
    },

    story(project, options = {}) {
      const [opened, { cell = {}, seed = null }] = [recall(project), options];
      return watched(options, (signal) =>
        pool.lend(opened, async (hand) => {
          await opened.openIn(hand, signal);
          return (await hand.ask({ story: { cell, seed } }, [], signal)).value;
        }),
      );
    },

    complete(project, path, offset, options) {
      const { listing, contents } = new Opened(project);
      return ask({ complete: { project: listing, path, offset } }, contents, options);
    },

    reads(project, options) {
      const { listing, contents } = new Opened(project);
      return ask({ inputs: { project: listing } }, contents, options);
    },

    decode: (path, bytes) => ask({ decode: { path } }, [bytes]),

    rules: (name) => ask({ rules: { name } }, []),
  };
}

/** Does a job until it is aborted or out of time. */
async function watched<T>({ signal, seconds }: Watch, job: (signal: AbortSignal) => Promise<T>): Promise<Outcome<T>> {
  signal?.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort(signal?.reason);
  signal?.addEventListener("abort", abort);
  const isTimed = seconds !== undefined && Number.isFinite(seconds);
  const timer = isTimed ? setTimeout(() => stop.abort(new Refusal(tooSlow(seconds))), 1000 * seconds) : undefined;
  try {
    return { ok: true, value: await unlessAborted(job(stop.signal), stop.signal) };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, fault: error.fault };
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

function named({ value: paths, attached }: { value: string[]; attached: Bytes[] }): SavedFile[] {
  return attached.map((bytes, place) => ({ path: String(paths[place]), bytes }));
}
