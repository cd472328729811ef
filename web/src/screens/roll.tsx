// The first screen: `oddsmith roll`, as you type.

import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { download } from "../browser/download.ts";
import type { Chart, RollReport, Show } from "../engine/protocol.ts";
import { engine, orThrow, PATIENCE_SECONDS } from "../page/engine.ts";
import { addressOf, isOnDisk, publicAddress, rewriteAddress } from "../page/route.ts";
import { Answer, Status } from "../results/answer.tsx";
import { ChartView } from "../results/chart.tsx";
import { FaultView } from "../results/fault.tsx";
import { type Question, useJob } from "../results/job.ts";
import { TableView } from "../results/table.tsx";
import { clip, Some } from "../widgets/bounded.tsx";
import { Action, Copy } from "../widgets/buttons.tsx";
import { useTheme, useTitle } from "../widgets/hooks.ts";

const SAMPLES = [
  ["Ability score", "4d6dl1"],
  ["Advantage", "2d20kh1 + 5 >= 15"],
  ["Compare", "2d6\nd12"],
  ["Exploding", "2d6!"],
  ["Successes", "6d10cs>=8"],
  ["Pool sizes", "(n)d6cs>=5 >= 2\nn=2..10"],
] as const;

const SHOWS: [Show, string][] = [
  ["exactly", "Exactly"],
  ["at_least", "At least"],
  ["at_most", "At most"],
];

const MOST_CHARACTERS = 10_000;

/** So that it is still there after a look at another screen. The address keeps it over a reload. */
let lastTyped = "3d6";

export function QuickRoll({ given }: { given?: string }) {
  useTitle();
  const [text, setText] = useState(given ?? lastTyped);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // On a phone the keyboard would cover the chart.
    if (matchMedia("(pointer: coarse)").matches) return;
    box.current?.focus();
    box.current?.select();
  }, []);
  const type = (typed: string) => {
    lastTyped = typed;
    setText(typed);
    rewriteAddress({ screen: "roll", text: typed });
  };
  const isTooLong = text.length > MOST_CHARACTERS;
  const lines = useMemo(
    () =>
      text
        .split(/[\n;]/)
        .map((line) => line.trim())
        .filter(Boolean),
    [text],
  );

  return (
    <div class="column roll">
      <h1>
        <label for="dice">What are the odds?</label>
      </h1>
      <textarea
        ref={box}
        id="dice"
        rows={Math.min(text.split("\n").length, 8)}
        value={text}
        placeholder="One roll to a line, like 3d6"
        autocapitalize="off"
        autocomplete="off"
        autocorrect="off"
        spellcheck={false}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
      <div class="samples">
        {SAMPLES.map(([name, sample]) => (
          <button key={name} type="button" aria-pressed={sample === text} onClick={() => type(sample)}>
            {name}
          </button>
        ))}
        <a href={addressOf({ screen: "about" })}>How to write dice</a>
      </div>
      {isTooLong && (
        <p class="fault" role="alert">
          A quick roll can have up to {MOST_CHARACTERS.toLocaleString("en")} characters. For more, write an analysis.
        </p>
      )}
      {lines.length > 0 && !isTooLong && <Odds lines={lines} link={publicAddress({ screen: "roll", text })} />}
      <aside class="onward">
        <h2>More than one roll?</h2>
        <p>Compare house rules, fight a duel a million times, or find how many orcs a party can take.</p>
        <a class="button" href={addressOf({ screen: "gallery" })}>
          Open an example
        </a>
      </aside>
    </div>
  );
}

function Odds({ lines, link }: { lines: string[]; link: string }) {
  const theme = useTheme();
  const [show, setShow] = useState<Show>("exactly");
  const question = useCallback<Question<RollReport>>(
    (watch) => engine.roll(lines, { ...watch, theme, show }),
    [lines, theme, show],
  );
  const job = useJob(question, PATIENCE_SECONDS);
  const original = async () => orThrow(await engine.roll(lines, { theme: "light", show })).chart;
  const odds = job.value;
  return (
    <>
      <div class="above-chart">
        <Status job={job} />
        {odds?.hasOutcomes && (
          <fieldset class="segments" aria-label="The chance of each outcome">
            {SHOWS.map(([value, words]) => (
              <label key={value}>
                <input type="radio" name="show" checked={value === show} onChange={() => setShow(value)} />
                {words}
              </label>
            ))}
          </fieldset>
        )}
      </div>
      <div class="overlaid">
        {job.fault && <FaultView fault={job.fault} lines={lines} />}
        {odds && (
          <Answer job={job}>
            <Rolls odds={odds} original={original} />
            <div class="buttons takeaway">
              <Action run={() => download("roll.csv", odds.csv)}>Download every figure (CSV)</Action>
              {!isOnDisk && <Copy text={link}>Copy a link</Copy>}
            </div>
          </Answer>
        )}
      </div>
    </>
  );
}

function Rolls({ odds: { chart, sections }, original }: { odds: RollReport; original: () => Promise<Chart | null> }) {
  // The summary of a single roll comes first, and the chart has its name.
  const only = chart && sections.length === 1 ? sections[0] : undefined;
  return (
    <>
      {only && <p class="summary">{clip(only.sentences.join(" "))}</p>}
      {chart && <ChartView chart={chart} original={original} />}
      <Some items={sections} step={12}>
        {({ heading, sentences, tables }) => (
          <section>
            {!only && heading && <h2>{clip(heading)}</h2>}
            {!only && <p>{clip(sentences.join(" "))}</p>}
            {tables.map((table) => (
              <TableView key={table.name} table={table} canTake />
            ))}
          </section>
        )}
      </Some>
    </>
  );
}
