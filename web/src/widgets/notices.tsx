// A line at the foot of the window, to say what an action did or why it could not.

import { useEffect, useState } from "preact/hooks";
import { wordsOf } from "./hooks.ts";

type Notice = { text: string; isFailure: boolean };

let show: (notice: Notice) => void = () => {};

export const notify = (text: string) => show({ text, isFailure: false });

/** Carries out something that the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown) {
  try {
    await action();
  } catch (error) {
    show({ text: wordsOf(error), isFailure: true });
  }
}

export function Notices() {
  const [notice, setNotice] = useState<Notice>();
  show = setNotice;
  useEffect(() => {
    const clear = () => setNotice(undefined);
    const timer = notice && !notice.isFailure ? setTimeout(clear, 7000) : undefined;
    addEventListener("hashchange", clear);
    return () => {
      clearTimeout(timer);
      removeEventListener("hashchange", clear);
    };
  }, [notice]);
  return (
    <div class="notices" aria-live="polite">
      {notice && (
        <p class={notice.isFailure ? "notice failure" : "notice"}>
          <span>{notice.text}</span>
          <button type="button" class="quiet" onClick={() => setNotice(undefined)}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
