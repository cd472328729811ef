import { unpackText } from "../page/contents.ts";
import { addressOf } from "../page/route.ts";
import { Fold } from "../widgets/fold.tsx";
import { useSettled, useTitle } from "../widgets/hooks.ts";
import { Rulebook } from "./rulebook.tsx";

const DICE = [
  ["3d6 + 2", "three dice, added up, plus 2"],
  ["d20 + 4 >= 15", "the chance of 15 or more"],
  ["2d20kh1", "keep the highest one; kl keeps the lowest"],
  ["4d6dl1", "drop the lowest one"],
  ["2d6!", "explode on the highest face"],
  ["2d6ro<=2", "reroll 1s and 2s, once"],
  ["6d10cs>=8", "count the dice that show 8 or more"],
  ["4dF", "Fudge dice"],
  ["d{1,1,2,5}", "a die with those faces"],
  ["max(d6, d8)", "the better of two rolls"],
  ["max(sets(5d6)) >= 3", "three of a kind, or better"],
  ["if d20 >= 12 then d8 else 0", "damage, counting the misses"],
  ["d20 >= need; need=5..15", "one question, for each of a range of numbers"],
] as const;

const SECTIONS = [
  ["rules = […]", "built-in systems and house rules, such as odnd, bx or shield-sundering"],
  ["[define]", "names for rolls and rules"],
  ["[combatants.NAME]", "who takes part"],
  ["[fight]", "two sides, who fight until one is down"],
  ["[vary]", "the things to compare; every combination is worked out"],
  ["[measure]", "what to work out: chance(…), mean(…) or distribution(…)"],
  ["[controls]", "what the reader of your link may change"],
  ["[[chart]], [[table]]", "your own choice of chart or table"],
] as const;

const KEYS = [
  ["Ctrl+Space", "lists what can be typed here; Enter or Tab takes it"],
  ["F8", "goes to the fault"],
  ["Ctrl+/", "turns lines into remarks, and back"],
  ["Tab", "leaves the editor"],
] as const;

export function About() {
  useTitle("Help");
  return (
    <div class="column">
      <h1>Help</h1>
      <p class="lead">
        oddsmith works out the odds of tabletop rules. It solves what it can exactly, and simulates the rest; an
        estimate is always marked ≈. It all happens in this one file, on your own device, and nothing is sent anywhere.
      </p>
      <h2>Dice</h2>
      <Glossary entries={DICE} link={(text) => addressOf({ screen: "roll", text })} />
      <h2>An analysis</h2>
      <p>
        An analysis is a short text under a few headings. Anything but a plain number, <code>true</code> or{" "}
        <code>false</code> goes in double quotes. <a href={addressOf({ screen: "gallery" })}>The tutorial's files</a>{" "}
        bring these in one at a time, and the manual that comes with oddsmith has the rest.
      </p>
      <Glossary entries={SECTIONS} />
      <h2>Keys in the editor</h2>
      <Glossary entries={KEYS} />
      <h2>Built-in rules</h2>
      <p>Each shows what you can set and change, and then its own text.</p>
      <Rulebook />
      <Fold summary="Licences">
        <Licences />
      </Fold>
    </div>
  );
}

function Glossary({
  entries,
  link,
}: {
  entries: readonly (readonly [string, string])[];
  link?: (term: string) => string;
}) {
  return (
    <dl class="glossary">
      {entries.map(([term, meaning]) => (
        <div key={term}>
          <dt>{link ? <a href={link(term)}>{term}</a> : term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

const loadLicences = () => unpackText("licences");

const Licences = () => <pre class="licences">{useSettled(loadLicences).value}</pre>;
