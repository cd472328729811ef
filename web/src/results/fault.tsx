import type { Fault, Place } from "../engine/protocol.ts";
import { addressOf } from "../page/route.ts";
import { clip } from "../widgets/bounded.tsx";

interface Props {
  fault: Fault;
  /** The lines that the fault's places count through, to quote from where no editor shows them. */
  lines?: readonly string[];
  /** Takes the user to a place. */
  onVisit?: (place: Place) => void;
}

const MOST_LINES = 20;

/** The command's own message. */
export function FaultView({ fault, lines, onVisit }: Props) {
  return (
    <div class="fault" role="alert">
      <p class="cause">{withCode(fault.cause)}</p>
      {fault.places.slice(0, MOST_LINES).map((place, at) => {
        const key = `${at} ${place.file}`;
        return lines ? (
          <Quotation key={key} place={place} line={lines[place.start.line - 1] ?? ""} />
        ) : (
          <Pointer key={key} place={place} onVisit={place.isBuiltin ? undefined : onVisit} />
        );
      })}
      {fault.notes.slice(0, MOST_LINES).map((note) => (
        <p key={note}>{withCode(note)}</p>
      ))}
      {fault.fixes.slice(0, MOST_LINES).map((fix) => (
        <p key={fix} class="fix">
          {fix.includes("`oddsmith rules`") ? (
            <>
              <a href={addressOf({ screen: "about" })}>the help screen</a> lists the built-in rules
            </>
          ) : (
            withCode(fix)
          )}
        </p>
      ))}
      {fault.cause.includes("`../") && (
        <p class="fix">
          {withCode("in the browser, files are kept beside the analysis or below it, so take `../` out of the path")}
        </p>
      )}
    </div>
  );
}

/** A message puts what can be typed between backticks. */
const withCode = (text: string) =>
  clip(text)
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 === 0 ? part : <code key={part}>{part}</code>));

function Quotation({ place: { start, end, label }, line }: { place: Place; line: string }) {
  const to = end.line === start.line ? end.column : line.length;
  return (
    <p class="place">
      <code>
        {line.slice(Math.max(0, start.column - 200), start.column)}
        <mark>{clip(line.slice(start.column, to)) || " "}</mark>
        {clip(line.slice(to), 200)}
      </code>{" "}
      {clip(label)}
    </p>
  );
}

function Pointer({ place, onVisit }: { place: Place; onVisit?: (place: Place) => void }) {
  const where = `${place.file}, line ${place.start.line}`;
  return (
    <p class="place">
      {onVisit ? (
        <button type="button" class="link" onClick={() => onVisit(place)}>
          {where}
        </button>
      ) : (
        where
      )}
      {place.label && `: ${clip(place.label)}`}
    </p>
  );
}
