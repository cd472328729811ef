import type { CompletionSource } from "@codemirror/autocomplete";
import type { Project } from "../engine/protocol.ts";
import { engine } from "../page/engine.ts";
import { withFiles } from "../project/project.ts";

/** A suggestion that takes longer is no longer wanted. */
const SECONDS = 5;

/** Offers what the library says may be typed in the file at `path`. */
export const completionsFor =
  (path: string, project: () => Project): CompletionSource =>
  async (context) => {
    // Unasked, only within a word or where one must follow: a list that is open takes the Enter key.
    if (!context.explicit && !context.matchBefore(/(?:\p{L}[\p{L}\d_-]*\.?|^\[\[?|[=[,]\s*["'])$/u)) return null;
    const work = new AbortController();
    context.addEventListener("abort", () => work.abort(), { onDocChange: true });
    const typed = withFiles(project(), { [path]: context.state.doc.toString() });
    const outcome = await engine
      .complete(typed, path, context.pos, { signal: work.signal, seconds: SECONDS })
      .catch(() => undefined);
    if (!outcome?.ok) return null;
    const { from, options } = outcome.value;
    const isWhole = (word: string) => options.some(({ label }) => label === word);
    if (!context.explicit && isWhole(context.state.sliceDoc(from, context.pos))) return null;
    return {
      from,
      options: options.map(({ label, kind, detail, insert }) => ({ label, type: kind, detail, apply: insert })),
      validFor: (word) => /^[\p{L}\d_-]+$/u.test(word) && !isWhole(word),
    };
  };
