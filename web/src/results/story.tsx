// The story of one trial, die by die.

import { useCallback, useState } from "preact/hooks";
import type { Axis, Project, Story } from "../engine/protocol.ts";
import { engine, PATIENCE_SECONDS } from "../page/engine.ts";
import { Preformatted, Some } from "../widgets/bounded.tsx";
import { Choice } from "../widgets/choice.tsx";
import { Fold } from "../widgets/fold.tsx";
import { Answer, Status } from "./answer.tsx";
import { FaultView } from "./fault.tsx";
import { type Question, useJob } from "./job.ts";

export function StoryView({ project, axes }: { project: Project; axes: Axis[] }) {
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const [seed, setSeed] = useState<string>();
  // An edit may have taken away a case that was chosen.
  const cases = new Map(
    Object.entries(chosen).filter(([name, label]) => axes.find((axis) => axis.name === name)?.labels.includes(label)),
  );
  // As text, an equal choice is not a new question.
  const cell = JSON.stringify([...cases]);
  const question = useCallback<Question<Story>>(
    (watch) => engine.story(project, { ...watch, seed, cell: Object.fromEntries(JSON.parse(cell)) }),
    [project, seed, cell],
  );
  const job = useJob(question, PATIENCE_SECONDS);
  const story = job.value;
  const tellAnother = () => setSeed(String(BigInt.asUintN(63, BigInt(seed ?? story?.seed ?? 0) + 1n)));

  return (
    <div class="story">
      <fieldset class="controls" aria-label="Which trial">
        <Some items={axes} step={12}>
          {({ name, title, labels }) => (
            <Choice
              key={name}
              label={title}
              options={labels}
              value={cases.get(name) ?? labels[0] ?? ""}
              onChange={(label) => setChosen({ ...chosen, [name]: label })}
            />
          )}
        </Some>
        <button type="button" onClick={tellAnother}>
          Roll another trial
        </button>
      </fieldset>
      <Status job={job} />
      {job.fault && <FaultView fault={job.fault} />}
      {story && (
        <Answer job={job}>
          <Preformatted text={story.story} />
          {story.failure && <FaultView fault={story.failure} />}
          <p class="small">That was seed {story.seed}.</p>
          <Fold summary="The rules in force">
            <Preformatted text={story.rules} />
          </Fold>
        </Answer>
      )}
    </div>
  );
}
