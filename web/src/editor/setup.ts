// How the editor behaves. Its colours are in styles/editor.css.

import { acceptCompletion, autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { nextDiagnostic } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { isToml } from "../project/project.ts";

const tomlLanguage = StreamLanguage.define(toml);

export function setup(path: string, completions: CompletionSource): Extension {
  return [
    lineNumbers(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    history(),
    // Tab only takes a suggestion. Otherwise it leaves the editor, so that the keyboard is never trapped.
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F8", run: nextDiagnostic },
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": `Text of ${path}` }),
    isToml(path)
      ? [
          tomlLanguage,
          syntaxHighlighting(classHighlighter),
          bracketMatching(),
          autocompletion({ override: [completions], icons: false }),
          EditorView.lineWrapping,
        ]
      : [],
  ];
}
