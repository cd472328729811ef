// CodeMirror, showing one of a project's files.

import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fault, Position, Project } from "../engine/protocol.ts";
import { engine, orThrow } from "../page/engine.ts";
import type { Content } from "../project/project.ts";
import { wordsOf } from "../widgets/hooks.ts";
import { completionsFor } from "./completion.ts";
import { offsetOf, underlines } from "./faults.ts";
import { setup } from "./setup.ts";

interface Props {
  project: Project;
  path: string;
  /** Of the project as it now is. */
  fault?: Fault;
  /** Where to put the cursor. Each new object moves it. */
  visit?: Position;
  onEdit: (path: string, text: string) => void;
}

/** A file that has been shown, with its cursor and what can be undone. `content` is what the project has for it. */
type Opened = { content: Content; state: EditorState };

export function Editor(props: Props) {
  const { project, path, fault, visit } = props;
  const content = project.files[path] ?? "";
  const latest = useRef(props);
  latest.current = props;
  const holder = useRef<HTMLDivElement>(null);
  const [view] = useState(() => new EditorView());
  const [opened] = useState(() => new Map<string, Opened>());
  const [shown, setShown] = useState<{ path: string; error?: string }>();

  useLayoutEffect(() => {
    holder.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    const show = (state: EditorState) => {
      view.setState(state);
      setShown({ path });
    };
    const known = opened.get(path);
    if (known?.content === content) {
      if (view.state !== known.state) show(known.state);
      return;
    }
    const open = (doc: string) => {
      const follow = EditorView.updateListener.of(({ state, docChanged }) => {
        file.state = state;
        if (!docChanged) return;
        file.content = state.doc.toString();
        latest.current.onEdit(path, file.content);
      });
      const completions = completionsFor(path, () => latest.current.project);
      const file: Opened = {
        content,
        state: EditorState.create({ doc, extensions: [setup(path, completions), follow] }),
      };
      opened.set(path, file);
      show(file.state);
    };
    if (typeof content === "string") return open(content);

    // Bytes stay as they are in the project until the first edit.
    let isWanted = true;
    setShown(undefined);
    engine
      .decode(path, content)
      .then((outcome) => isWanted && open(orThrow(outcome)))
      .catch((error) => isWanted && setShown({ path, error: wordsOf(error) }));
    return () => {
      isWanted = false;
    };
  }, [view, opened, path, content]);

  const isReady = shown?.path === path && shown.error === undefined;
  useEffect(() => {
    if (!shown || !isReady) return;
    const marks = setDiagnostics(view.state, underlines(fault, shown.path, view.state.doc));
    // The message takes room from the editor, and must not cover the line that is being typed.
    view.dispatch(marks, { scrollIntoView: fault !== undefined && view.hasFocus });
  }, [view, fault, shown, isReady]);

  useEffect(() => {
    if (!visit || !isReady) return;
    view.dispatch({ selection: { anchor: offsetOf(view.state.doc, visit) }, scrollIntoView: true });
    view.focus();
  }, [view, visit, isReady]);

  return (
    <div class="editor">
      <div ref={holder} hidden={!isReady} />
      {shown?.error && <p class="fault">{shown.error}</p>}
    </div>
  );
}
