import { useEffect, useState } from "preact/hooks";
import { attempt } from "./notices.tsx";

/** Takes files that are dropped anywhere in the window, which the browser would otherwise open in the page's place. */
export function DropZone({ label, onFiles }: { label: string; onFiles: (files: File[]) => unknown }) {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        // Or the editor would paste the file's text.
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      const files = [...(dataTransfer?.files ?? [])];
      if (files.length > 0) void attempt(() => onFiles(files));
    });
    return () => listening.abort();
  }, [onFiles]);
  return isOver ? <div class="drop-zone">{label}</div> : null;
}
