import { useMemo, useState } from "preact/hooks";
import { svgAddress } from "../browser/pictures.ts";
import { type Example, exampleId, TUTORIAL } from "../page/examples.ts";
import { addressOf } from "../page/route.ts";
import { useSettled, useTitle } from "../widgets/hooks.ts";
import { loadExamples } from "./open.tsx";

export function Gallery() {
  useTitle("Examples");
  const examples = useSettled(loadExamples).value;
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const found = examples?.filter(({ name, files }) => {
    const text = [name, ...Object.values(files)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <div class="column broad">
      <div class="heading">
        <div>
          <h1>Start from a question</h1>
          <p class="lead">Each is a short text. Open one, change a rule, and watch the answer move.</p>
        </div>
        <input
          type="search"
          aria-label="Search the examples"
          placeholder="Search: shield, spells, pool…"
          onInput={(e) => setSearch(e.currentTarget.value)}
        />
      </div>
      {found?.length === 0 && <p role="status">No example mentions that.</p>}
      {[...new Set(found?.map(({ subject }) => subject))].map((subject) => (
        <section key={subject}>
          <h2>{subject}</h2>
          <ul class={subject === TUTORIAL ? "cards tutorial" : "cards"}>
            {found
              ?.filter((example) => example.subject === subject)
              .map((example) => (
                <Card key={example.name} example={example} />
              ))}
          </ul>
        </section>
      ))}
    </div>
  );
}

function Card({ example }: { example: Example }) {
  const { title, description, picture } = example;
  const address = useMemo(() => picture && svgAddress(picture), [picture]);
  return (
    <li>
      <a href={addressOf({ screen: "example", id: exampleId(example) })}>
        {address && (
          <div class="picture">
            <img src={address} alt="" loading="lazy" />
          </div>
        )}
        <h3>{title}</h3>
        <p>{description}</p>
      </a>
    </li>
  );
}
