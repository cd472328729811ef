// A line at the foot of the window, to say what an action did or why it could not.

import { useEffect, useState } from "preact/hooks";
import { wordsOf } from "./hooks.ts";

type Notice = { text: string; isFailure: boolean };

let current: Notice | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<(notice?: Notice) => void>();

/** A failure stays until it is dismissed. */
function show(notice?: Notice) {
  current = notice;
  clearTimeout(timer);
  if (notice && !notice.isFailure) timer = setTimeout(() => show(), 7000);
  for (const listener of listeners) listener(notice);
}

addEventListener("hashchange", () => show());

export const notify = (text: string) => show({ text, isFailure: false });

/** Carries out something that the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown) {
  try {
    await action();
  } catch (error) {
    show({ text: wordsOf(error), isFailure: true });
  }
}

/** A dialog has its own, since it covers the page's. */
export function Notices() {
  const [notice, setNotice] = useState(current);
  useEffect(() => {
    listeners.add(setNotice);
    return () => void listeners.delete(setNotice);
  }, []);
  return (
    <div class="notices" aria-live="polite">
      {notice && (
        <p class={notice.isFailure ? "notice failure" : "notice"}>
          <span>{notice.text}</span>
          <button type="button" class="quiet" onClick={() => show()}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
