import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Dialog } from "./dialog.tsx";
import { attempt } from "./notices.tsx";

interface Look {
  class?: string;
  /** For screen readers, where the words on the button need their surroundings. */
  label?: string;
  children: ComponentChildren;
}

/** A button whose work may take a while, or fail. */
export function Action({ run, disabled, label, ...look }: Look & { run: () => unknown; disabled?: boolean }) {
  const [isBusy, setBusy] = useState(false);
  const click = async () => {
    if (isBusy) return;
    setBusy(true);
    await attempt(run);
    setBusy(false);
  };
  return <button type="button" {...look} aria-label={label} aria-busy={isBusy} disabled={disabled} onClick={click} />;
}

/** With `html`, a word processor or a blog's editor pastes it formatted. */
export function Copy({ text, html, label, children, ...look }: Look & { text: string; html?: string }) {
  const [state, setState] = useState<"ready" | "copied" | "refused">("ready");
  const copy = async () => {
    try {
      const formats = Object.entries({ "text/plain": text, ...(html ? { "text/html": html } : {}) });
      const blobs = formats.map(([type, content]) => [type, new Blob([content], { type })]);
      await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
      setState("copied");
      setTimeout(() => setState("ready"), 1500);
    } catch {
      setState("refused");
    }
  };
  return (
    <>
      <button type="button" {...look} aria-label={state === "copied" ? undefined : label} onClick={copy}>
        {state === "copied" ? "Copied" : children}
      </button>
      {state === "refused" && (
        <Dialog title="Copy this" onClose={() => setState("ready")}>
          <p>The browser does not let this page use the clipboard, so copy it from here.</p>
          <ReadOnlyText label="Text to copy" text={text} rows={8} />
        </Dialog>
      )}
    </>
  );
}

export function ReadOnlyText({ label, text, rows }: { label: string; text: string; rows: number }) {
  return (
    <textarea
      readOnly
      autofocus
      aria-label={label}
      rows={rows}
      value={text}
      onFocus={(e) => e.currentTarget.select()}
    />
  );
}

export function PickFiles({
  accept,
  onFiles,
  ...look
}: Look & { accept: string[]; onFiles: (files: File[]) => unknown }) {
  const input = useRef<HTMLInputElement>(null);
  const take = async (picker: HTMLInputElement) => {
    const files = [...(picker.files ?? [])];
    if (files.length > 0) await attempt(() => onFiles(files));
    // So that the same file can be picked again, after a change.
    picker.value = "";
  };
  return (
    <>
      <button type="button" {...look} onClick={() => input.current?.click()} />
      <input ref={input} type="file" hidden multiple accept={accept.join()} onChange={(e) => take(e.currentTarget)} />
    </>
  );
}
