// A link can ask for any amount of text, and laying it all out at once would freeze the page.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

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
      {items.length > count && <More left={`${items.length - count} more`} onClick={() => setCount(count + step)} />}
    </>
  );
}

export function Preformatted({ text }: { text: string }) {
  const STEP = 50_000;
  const [count, setCount] = useState(STEP);
  return (
    <>
      <pre>{clip(text, count)}</pre>
      {text.length > count && <More left="it goes on" onClick={() => setCount(count + STEP)} />}
    </>
  );
}

function More({ left, onClick }: { left: string; onClick: () => void }) {
  return (
    <button type="button" class="more" onClick={onClick}>
      Show more ({left})
    </button>
  );
}
