import { useEffect, useState } from "preact/hooks";
import { watchShelf } from "../project/shelf.ts";

export type Settled<T> = { value?: T; error?: string };

export const wordsOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** What `start` comes to: nothing until then, and nothing again when `start` changes. */
export function useSettled<T>(start: () => Promise<T>): Settled<T> {
  const [settled, setSettled] = useState<Settled<T> & { start?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    start().then(
      (value) => isWanted && setSettled({ value, start }),
      (error) => isWanted && setSettled({ error: wordsOf(error), start }),
    );
    return () => {
      isWanted = false;
    };
  }, [start]);
  return settled.start === start ? settled : {};
}

export function useTheme(): "light" | "dark" {
  const [query] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [isDark, setDark] = useState(query.matches);
  useEffect(() => {
    const follow = () => setDark(query.matches);
    query.addEventListener("change", follow);
    return () => query.removeEventListener("change", follow);
  }, [query]);
  return isDark ? "dark" : "light";
}

/** Draws the component again when anything is saved or deleted, in any tab. */
export function useShelf() {
  const [, setChanges] = useState(0);
  useEffect(() => watchShelf(() => setChanges((count) => count + 1)), []);
}

export function useTitle(title?: string) {
  useEffect(() => {
    document.title = title ? `${title.slice(0, 200)} – oddsmith` : "oddsmith";
  }, [title]);
}
