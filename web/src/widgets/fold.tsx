import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** What is folded away is not drawn, and so starts no work. */
export function Fold({ summary, children }: { summary: ComponentChildren; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
