// A link can ask for any amount of text, and laying it all out at once would freeze the page.

import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";

export const clip = (text: string, most = 2000) => (text.length > most ? `${text.slice(0, most)}…` : text);

interface Props<T> {
  items: readonly T[];
  /** How many are shown at first, and how many more at each press. */
  step: number;
  children: (item: T, place: number) => ComponentChildren;
}

export function Some<T>({ items, step, children }: Props<T>) {
  const [count, setCount] = useState(step);
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <button type="button" class="more" onClick={() => setCount(count + step)}>
          Show more ({items.length - count} left)
        </button>
      )}
    </>
  );
}

/** A line that has to wrap keeps its indent. */
export function Preformatted({ text }: { text: string }) {
  const lines = useMemo(() => text.trimEnd().split("\n"), [text]);
  return (
    <pre>
      <Some items={lines} step={1000}>
        {(line) => (
          <span style={`--indent: ${Math.min(line.length - line.trimStart().length, 16)}ch`}>
            {clip(line)}
            {"\n"}
          </span>
        )}
      </Some>
    </pre>
  );
}
