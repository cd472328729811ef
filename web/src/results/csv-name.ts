import type { Control } from "../engine/protocol.ts";

/** A CSV has no room for the note that a control was changed, so its name says so. */
export const csvName = (stem: string, controls: readonly Control[] = []) =>
  controls.some((control) => control.value !== control.default) ? `${stem} (changed).csv` : `${stem}.csv`;
