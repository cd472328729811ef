import { useState } from "preact/hooks";
import { wordsOf } from "./hooks.ts";

interface Props {
  label: string;
  verb: string;
  first?: string;
  /** Throws the reason, if it cannot take the line. */
  onLine: (line: string) => void;
}

/** Asks for one line of text. */
export function LineForm({ label, verb, first = "", onLine }: Props) {
  const [line, setLine] = useState(first);
  const [error, setError] = useState<string>();
  const submit = (event: Event) => {
    event.preventDefault();
    try {
      onLine(line.trim());
    } catch (reason) {
      setError(wordsOf(reason));
    }
  };
  return (
    <form class="line-form" onSubmit={submit}>
      <label class="field">
        <span>{label}</span>
        <input
          type="text"
          autocapitalize="off"
          spellcheck={false}
          value={line}
          onInput={(e) => setLine(e.currentTarget.value)}
        />
      </label>
      <button type="submit">{verb}</button>
      {error && (
        <p class="fault" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}
