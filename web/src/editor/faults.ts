import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Fault, Position } from "../engine/protocol.ts";
import { clip } from "../widgets/bounded.tsx";

export function offsetOf(text: Text, { line, column }: Position): number {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return Math.min(from + column, to);
}

/** An underline for each of the fault's places that is in this file. */
export function underlines(fault: Fault | undefined, path: string, text: Text): Diagnostic[] {
  if (!fault) return [];
  return fault.places.flatMap(({ file, isBuiltin, start, end, label }, at): Diagnostic[] => {
    if (isBuiltin || file !== path) return [];
    const message = clip([fault.cause, label, ...fault.notes, ...fault.fixes].filter(Boolean).join("\n"));
    return [
      { from: offsetOf(text, start), to: offsetOf(text, end), severity: at === 0 ? "error" : "warning", message },
    ];
  });
}
