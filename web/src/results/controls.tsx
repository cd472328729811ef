// What the analysis lets a reader change.

import { useId } from "preact/hooks";
import type { Control, Project } from "../engine/protocol.ts";
import { clip, Some } from "../widgets/bounded.tsx";

interface Props {
  controls: Control[];
  project: Project;
  onChange: (project: Project) => void;
}

export function Controls({ controls, project, onChange }: Props) {
  const set = new Map(Object.entries(project.set ?? {}));
  if (controls.length === 0 && set.size === 0) return null;
  return (
    <fieldset class="controls" aria-label="What you can change">
      <Some items={controls} step={24}>
        {(control) => (
          <Field
            key={control.name}
            control={control}
            value={set.get(control.name) ?? control.default}
            onChange={(value) => onChange({ ...project, set: { ...project.set, [control.name]: value } })}
          />
        )}
      </Some>
      <button type="button" class="quiet" disabled={set.size === 0} onClick={() => onChange({ ...project, set: {} })}>
        Reset
      </button>
    </fieldset>
  );
}

const MOST_OPTIONS = 5000;

function Field({ control, value, onChange }: { control: Control; value: string; onChange: (value: string) => void }) {
  const id = useId();
  const label = clip(control.label, 200);
  const take = ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value);
  if (control.kind === "yes_no") {
    return (
      <label class="yes-no">
        <input
          type="checkbox"
          checked={value === "yes"}
          onChange={(e) => onChange(e.currentTarget.checked ? "yes" : "no")}
        />
        {label}
      </label>
    );
  }
  if (control.kind === "choice") {
    const options = [...new Set([...control.options.slice(0, MOST_OPTIONS), value])];
    return (
      <div class="field">
        <label for={id}>{label}</label>
        <select id={id} value={value} onChange={take}>
          {options.map((option) => (
            <option key={option} value={option}>
              {clip(option, 200)}
            </option>
          ))}
        </select>
      </div>
    );
  }
  const { min, max, step } = control;
  const range = { min, max, step, value, onInput: take };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="number">
        <input type="range" {...range} aria-label={`${label}, as a slider`} />
        <input type="number" {...range} id={id} />
      </div>
    </div>
  );
}
