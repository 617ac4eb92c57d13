import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";

const LOOK = [
  EditorView.theme({
    "&": {
      maxHeight: "260px",
      borderRadius: "8px",
      background: "var(--color-sunken)",
      fontSize: "var(--text-code)",
    },
    "&.cm-focused": { outline: "2px solid var(--color-accent)" },
    ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "18px" },
    ".cm-content": { caretColor: "var(--color-text)" },
    ".cm-gutters": { border: "0", background: "none", color: "var(--color-muted)" },
    ".cm-problem": { background: "var(--color-stop-wash)", boxShadow: "inset 3px 0 var(--color-stop)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--color-reflection-text)" },
      { tag: tags.string, color: "var(--color-new-text)" },
      { tag: tags.number, color: "var(--color-accent)" },
      { tag: tags.comment, color: "var(--color-muted)" },
    ]),
  ),
];

const problemMark = new Compartment();

interface CodeEditorProps {
  label: string;
  value: string;
  onChange: (code: string) => void;
  /** It is marked at the line that it names, as in "Line 3: …". */
  problem: string | undefined;
}

export function CodeEditor({ label, value, onChange, problem }: CodeEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const report = useEffectEvent(onChange);
  const firstText = useEffectEvent(() => value);

  useEffect(() => {
    // The page's security policy allows no <style>. In a shadow root, CodeMirror uses a constructed sheet instead.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    const editor = new EditorView({
      doc: firstText(),
      root,
      parent: root,
      extensions: [
        [
          lineNumbers(),
          problemMark.of([]),
          history(),
          indentOnInput(),
          bracketMatching(),
          javascriptLanguage,
          LOOK,
        ],
        keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label]);

  useEffect(() => {
    const text = view.current?.state.doc.toString() ?? value;
    if (text !== value) view.current?.dispatch({ changes: { from: 0, to: text.length, insert: value } });
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const { doc } = editor.state;
    const number = Number(/\bLine (\d+):/.exec(problem ?? "")?.[1]);
    const line = number > 0 && doc.line(Math.min(number, doc.lines));
    const marks = line ? [Decoration.line({ class: "cm-problem" }).range(line.from)] : [];
    const marking = problemMark.reconfigure(EditorView.decorations.of(Decoration.set(marks)));
    editor.dispatch({ effects: line ? [marking, EditorView.scrollIntoView(line.from)] : marking });
  }, [problem]);

  return <div ref={host} />;
}
