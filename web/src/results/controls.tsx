// What the analysis lets a reader change.

import { useId, useState } from "preact/hooks";
import type { Control, Project } from "../engine/protocol.ts";
import { clip, Some } from "../widgets/bounded.tsx";
import { Choice } from "../widgets/choice.tsx";

interface Props {
  controls: Control[];
  set: Project["set"];
  onChange: (set: Project["set"]) => void;
}

export function Controls({ controls, set = {}, onChange }: Props) {
  const values = new Map(Object.entries(set));
  if (controls.length === 0 && values.size === 0) return null;
  return (
    <fieldset class="controls" aria-label="What you can change">
      <Some items={controls} step={24}>
        {(control) => (
          <Field
            key={control.name}
            control={control}
            value={values.get(control.name) ?? control.default}
            onChange={(value) => onChange({ ...set, [control.name]: value })}
          />
        )}
      </Some>
      <button type="button" class="quiet reset" disabled={values.size === 0} onClick={() => onChange({})}>
        Reset
      </button>
    </fieldset>
  );
}

function Field({ control, value, onChange }: { control: Control; value: string; onChange: (value: string) => void }) {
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
  return <Slider {...control} label={label} value={value} onChange={onChange} />;
}

type Range = Extract<Control, { kind: "number" }>;

function Slider({ label, min, max, step, value, onChange }: Range & { onChange: (value: string) => void }) {
  const id = useId();
  // On its way to a number that is offered, what is typed is often not one.
  const [halfTyped, setHalfTyped] = useState<string>();
  const onInput = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    setHalfTyped(input.validity.valid ? undefined : input.value);
    if (input.validity.valid) onChange(input.value);
  };
  const range = { min, max, step, onInput };
  return (
    <div class="field">
      <div>
        <label for={id}>{label}</label>
        {halfTyped !== undefined && (
          <strong role="status">{`: ${min} to ${max}${step === 1 ? "" : ` by ${step}`}`}</strong>
        )}
      </div>
      <div class="number">
        <input type="range" {...range} value={value} aria-label={`${label}, as a slider`} />
        <input
          type="number"
          {...range}
          value={halfTyped ?? value}
          id={id}
          required
          onBlur={() => setHalfTyped(undefined)}
        />
      </div>
    </div>
  );
}
