import { useMemo } from "preact/hooks";
import { clip } from "./bounded.tsx";

interface Props {
  label: string;
  options: readonly string[];
  value: string;
  onChange: (value: string) => void;
}

/** A longer menu is no help, and is slow to lay out. The choice is then typed. */
const MOST_OPTIONS = 1000;

export function Choice({ label, options, value, onChange }: Props) {
  const menu = useMemo(
    () =>
      options.length <= MOST_OPTIONS &&
      [...new Set([...options, value])].map((option) => (
        <option key={option} value={option}>
          {clip(option, 200)}
        </option>
      )),
    [options, value],
  );
  const field = {
    value,
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is one
    <label class="field">
      <span>{clip(label, 200)}</span>
      {menu ? <select {...field}>{menu}</select> : <input type="text" {...field} />}
    </label>
  );
}
