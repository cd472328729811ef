// Finds what the address names, and puts it on the workbench.

import { useState } from "preact/hooks";
import { unpackText } from "../page/contents.ts";
import { type Example, exampleId } from "../page/examples.ts";
import { addressOf } from "../page/route.ts";
import { findWork } from "../project/shelf.ts";
import { useSettled } from "../widgets/hooks.ts";
import { Workbench } from "../workbench/workbench.tsx";

export const loadExamples = async (): Promise<Example[]> => JSON.parse(await unpackText("examples"));

export function OpenExample({ id }: { id: string }) {
  const examples = useSettled(loadExamples).value;
  if (!examples) return null;
  const example = examples.find((other) => exampleId(other) === id);
  if (!example) return <Missing>This version of oddsmith has no such example.</Missing>;
  const { name, files, title } = example;
  return <Workbench start={{ project: { name, files }, title }} />;
}

export function OpenWork({ id }: { id: string }) {
  const [work] = useState(() => findWork(id));
  if (work) return <Workbench start={work} />;
  return (
    <Missing>
      This address is of work that is kept in one browser, and this browser does not have it. To send an analysis to
      someone, open it and press Share.
    </Missing>
  );
}

function Missing({ children }: { children: string }) {
  return (
    <div class="column">
      <h1>Nothing here</h1>
      <p>{children}</p>
      <p>
        See <a href={addressOf({ screen: "my-work" })}>your work</a>, or{" "}
        <a href={addressOf({ screen: "gallery" })}>the examples</a>.
      </p>
    </div>
  );
}
