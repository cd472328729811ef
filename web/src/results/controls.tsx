// What the analysis lets a reader change.

import { useId } from "preact/hooks";
import type { Control, Project } from "../engine/protocol.ts";
import { clip, Some } from "../widgets/bounded.tsx";
import { Choice } from "../widgets/choice.tsx";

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

function Field({ control, value, onChange }: { control: Control; value: string; onChange: (value: string) => void }) {
  const id = useId();
  const label = clip(control.label, 200);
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
  if (control.kind === "choice")
    return <Choice label={label} options={control.options} value={value} onChange={onChange} />;
  const { min, max, step } = control;
  const range = {
    min,
    max,
    step,
    value,
    onInput: (event: { currentTarget: HTMLInputElement }) => onChange(event.currentTarget.value),
  };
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
