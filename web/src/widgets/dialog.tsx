import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Notices } from "./notices.tsx";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. The browser keeps the keyboard inside it, and closes it on Escape. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    const close = () => element?.close();
    addEventListener("hashchange", close);
    return () => {
      removeEventListener("hashchange", close);
      // Closing it, rather than only removing it, gives the focus back.
      close();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      {children}
      <button type="button" class="quiet close" onClick={onClose}>
        Close
      </button>
      <Notices />
    </dialog>
  );
}

/** Asks before something is lost. */
export function Confirm({ verb, onConfirm, ...dialog }: Props & { verb: string; onConfirm: () => void }) {
  const confirm = () => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog {...dialog}>
      <p>{dialog.children}</p>
      <div class="buttons">
        <button type="button" onClick={dialog.onClose}>
          Cancel
        </button>
        <button type="button" class="danger" onClick={confirm}>
          {verb}
        </button>
      </div>
    </Dialog>
  );
}
