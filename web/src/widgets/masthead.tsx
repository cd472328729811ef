import { savedLink } from "../page/contents.ts";
import { MARK } from "../page/html.ts";
import { addressOf, type Route } from "../page/route.ts";

const SECTIONS = [
  ["roll", "Roll"],
  ["gallery", "Examples"],
  ["my-work", "My work"],
  ["about", "Help"],
] as const;

/** A saved page leads back to its own analysis. */
const HOME: Route = savedLink ? { screen: "link", fragment: savedLink } : { screen: "roll" };

export function Masthead({ screen }: { screen: Route["screen"] }) {
  return (
    <header class="masthead">
      <Wordmark />
      <nav>
        {SECTIONS.map(([section, words]) => (
          <a key={section} href={addressOf({ screen: section })} aria-current={section === screen ? "page" : undefined}>
            {words}
          </a>
        ))}
      </nav>
    </header>
  );
}

export function Wordmark() {
  return (
    <a class="wordmark" href={addressOf(HOME)}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={MARK} />
      </svg>
      <span>oddsmith</span>
    </a>
  );
}
