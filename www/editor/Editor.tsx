import { defaultKeymap, history, historyField, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import {
  breakpointLines,
  type Mark,
  marks,
  setBreakpoints,
  setCurrentLine,
  setMarks,
  toggleBreakpoint,
} from "./marks.ts";

export interface Problem {
  line: number;
  column: number;
  message: string;
  severity: "error" | "warning" | "note";
}

interface Props {
  /** Tells this file from every other, whatever is open. */
  id: string;
  name: string;
  text: string;
  locked: boolean;
  marks: Mark[];
  problems: Problem[];
  breakpoints: number[];
  currentLine: number | undefined;
  onEdit: (text: string) => void;
  onPickLine: (line: number) => void;
  onBreakpoints: (lines: number[]) => void;
}

const editing = [
  java(),
  syntaxHighlighting(classHighlighter),
  history(),
  bracketMatching(),
  indentOnInput(),
  indentUnit.of("    "),
  highlightSpecialChars(),
  EditorView.lineWrapping,
  marks,
  keymap.of([
    // The page runs the program on this key, so it must not also insert a line.
    { key: "Mod-Enter", run: () => true },
    { key: "F9", run: (view) => toggleBreakpoint(view) },
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
    indentWithTab,
  ]),
];

/** Each file's cursor and undo history, while another file has the editor. */
const setAside = new Map<string, { doc: string }>();
const KEPT_FIELDS = { history: historyField };

/** One file's editor. Give it a new key for another file. */
export function Editor(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const { id, text, name, locked } = latest.current;
    const report = EditorView.updateListener.of(({ docChanged, selectionSet, state, transactions }) => {
      const replaced = transactions.some((each) => each.isUserEvent("replace"));
      if (docChanged && !replaced) latest.current.onEdit(state.doc.toString());
      else if (selectionSet) latest.current.onPickLine(state.doc.lineAt(state.selection.main.head).number);
      const lines = breakpointLines(state);
      if (String(lines) !== String(latest.current.breakpoints)) latest.current.onBreakpoints(lines);
    });
    const label = EditorView.contentAttributes.of({
      "aria-label": `${name}. Escape and then Tab leaves the editor; F9 sets a breakpoint.`,
      tabindex: "0",
    });
    const extensions = [editing, label, report, EditorState.readOnly.of(locked)];
    const kept = setAside.get(id);
    const empty =
      kept?.doc === text
        ? EditorState.fromJSON(kept, { extensions }, KEPT_FIELDS)
        : EditorState.create({ doc: text, extensions });
    const state = empty.update({ effects: setBreakpoints.of(latest.current.breakpoints) }).state;
    const editor = new EditorView({ state, parent: parent.current ?? undefined });
    view.current = editor;
    return () => {
      setAside.set(id, editor.state.toJSON(KEPT_FIELDS));
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && !doc.eq(view.current?.state.toText(props.text) ?? doc)) {
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: props.text }, userEvent: "replace" });
    }
  }, [props.text]);

  useEffect(() => view.current?.dispatch({ effects: setMarks.of(props.marks) }), [props.marks]);

  useEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    const found = props.problems.map((problem) => locate(problem, state.doc));
    view.current?.dispatch(setDiagnostics(state, found));
    if (found[0]) view.current?.dispatch({ effects: EditorView.scrollIntoView(found[0].from, { yMargin: 40 }) });
  }, [props.problems]);

  useEffect(() => {
    const editor = view.current;
    const line = props.currentLine;
    editor?.dispatch({ effects: setCurrentLine.of(line) });
    if (!editor || !line || line > editor.state.doc.lines) return;
    // Only the editor scrolls: on a phone, scrolling the page would hide the picture that was just asked for.
    const { top } = editor.lineBlockAt(editor.state.doc.line(line).from);
    const { scrollTop, clientHeight } = editor.scrollDOM;
    if (top < scrollTop + 20 || top > scrollTop + clientHeight - 60)
      editor.scrollDOM.scrollTop = top - clientHeight / 2;
  }, [props.currentLine]);

  return <div class="editor" ref={parent} />;
}

function locate({ line, column, message, severity }: Problem, doc: Text): Diagnostic {
  const at = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const from = Math.min(at.from + Math.max(column - 1, 0), at.to);
  const word = /^[\p{L}\p{N}_$]+|^./u.exec(doc.sliceString(from, at.to))?.[0] ?? "";
  return { from, to: from + word.length, severity: severity === "note" ? "info" : severity, message };
}
