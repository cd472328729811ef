// Work that follows the typing.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Fault, Outcome, Watch } from "../engine/protocol.ts";

/** A new function means a new question. */
export type Question<T> = (watch: Watch & { onEarly: (value: T, isExact: boolean) => void }) => Promise<Outcome<T>>;

export interface Job<T> {
  /** The latest answer, which may be to an earlier question. */
  value?: T;
  /** `stale` is for an earlier question. `unconfirmed` is solved exactly, but the trials have yet to check it. */
  standing: "stale" | "rough" | "unconfirmed" | "final";
  phase: "working" | "done" | "failed" | "stopped";
  fault?: Fault;
  /** From 0 to 1. */
  progress: number;
  /** Whether a bound on time applies. */
  isTimed: boolean;
  stop(): void;
  /** Starts again, with no bound on time. */
  persist(): void;
}

type State<T> = Pick<Job<T>, "value" | "standing" | "phase" | "fault" | "progress">;

const BEGUN = { standing: "stale", phase: "working", fault: undefined, progress: 0 } as const;

/** Long enough that a held key or a dragged slider does not start work for every step. */
const PAUSE_MS = 30;

export function useJob<T>(question: Question<T>, seconds?: number): Job<T> {
  const [patience, setPatience] = useState<{ question: Question<T> }>();
  const retry = patience?.question === question ? patience : undefined;
  const run = useMemo(
    () => ({ question, seconds: retry ? undefined : seconds, work: new AbortController() }),
    [question, seconds, retry],
  );
  const [state, setState] = useState<State<T> & { run?: unknown }>(BEGUN);
  const isFirst = useRef(true);
  const update = useMemo(
    () => (change: Partial<State<T>>) => {
      if (run.work.signal.aborted) return;
      setState((old) => ({ ...old, ...(old.run === run ? {} : BEGUN), ...change, run }));
    },
    [run],
  );

  useEffect(() => {
    const { signal } = run.work;
    const start = async () => {
      try {
        const outcome = await run.question({
          signal,
          seconds: run.seconds,
          onProgress: (progress) => update({ progress }),
          onEarly: (value, isExact) => update({ value, standing: isExact ? "unconfirmed" : "rough" }),
        });
        if (outcome.ok) update({ value: outcome.value, standing: "final", phase: "done" });
        else update({ fault: outcome.fault, phase: "failed" });
      } catch (error) {
        update({ fault: asFault(error), phase: "failed" });
      }
    };
    const timer = setTimeout(start, isFirst.current ? 0 : PAUSE_MS);
    isFirst.current = false;
    return () => {
      clearTimeout(timer);
      run.work.abort();
    };
  }, [run, update]);

  return {
    ...state,
    // Decided while drawing, so that not one frame shows an old answer as the new one's.
    ...(state.run === run ? {} : BEGUN),
    isTimed: run.seconds !== undefined,
    stop() {
      update({ phase: "stopped" });
      run.work.abort();
    },
    persist: () => setPatience({ question }),
  };
}

function asFault(error: unknown): Fault {
  const cause = `oddsmith could not do this in your browser (${error})`;
  return { kind: "broken", cause, places: [], notes: [], fixes: [], text: cause };
}
