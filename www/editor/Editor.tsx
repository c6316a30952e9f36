import { defaultKeymap, history, historyField, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import { type ChangeSpec, EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { batch, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { type Heat, heat, setHeat } from "./heat.ts";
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
  heat: Heat[];
  problems: Problem[];
  breakpoints: number[];
  currentLine: number | undefined;
  /** What the current line stands for. The editor scrolls to the line when this changes. */
  moment: unknown;
  /** Whether the user picked that line, and so is already looking at it. */
  isPicked: boolean;
  onEdit: (text: string) => void;
  onPickLine: (line: number) => void;
  onBreakpoints: (lines: number[]) => void;
}

/** A line of the open file that the cursor should go to. The editor clears this when it has. */
export const wantedLine = signal<number | undefined>(undefined);

const forJava = [java(), syntaxHighlighting(classHighlighter)];

/** A program sees its data byte for byte, so an edit must not change the ends of the other lines. */
function forData(text: string): Extension {
  const separator = text.includes("\r\n") ? "\r\n" : "\n";
  return [
    EditorState.lineSeparator.of(separator),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, separator)),
  ];
}

const editing = [
  history(),
  bracketMatching(),
  indentOnInput(),
  indentUnit.of("    "),
  highlightSpecialChars(),
  // A mark at the end of a long line would otherwise be out of sight.
  EditorView.lineWrapping,
  heat,
  marks,
  keymap.of([
    // The page runs the program on this key, so it must not also insert a line.
    { key: "Mod-Enter", run: () => true },
    { key: "F9", run: (view) => toggleBreakpoint(view) },
    ...defaultKeymap,
    ...historyKeymap,
    indentWithTab,
  ]),
];

/** Searching, and javac's errors, are fetched when an editor first has the keyboard or an error. */
const extras = signal<typeof import("./extras.ts") | undefined>(undefined);

function fetchExtras(): void {
  const keep = (module: typeof extras.value) => {
    extras.value = module;
  };
  // Without them the output still lists the errors, and the browser can search.
  import("./extras.ts").then(keep, () => {});
}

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
      if (replaced) return;
      const lines = breakpointLines(state);
      batch(() => {
        if (docChanged) latest.current.onEdit(state.sliceDoc());
        else if (selectionSet) latest.current.onPickLine(state.doc.lineAt(state.selection.main.head).number);
        const hasMoved =
          docChanged || transactions.some(({ effects }) => effects.some((each) => each.is(setBreakpoints)));
        if (hasMoved && String(lines) !== String(latest.current.breakpoints)) latest.current.onBreakpoints(lines);
      });
    });
    const label = EditorView.contentAttributes.of({
      "aria-label": `${name}. Escape and then Tab leaves the editor; F9 sets a breakpoint.`,
      tabindex: "0",
    });
    const language = /\.java$/i.test(name) ? forJava : forData(text);
    const extensions = [language, editing, label, report, EditorState.readOnly.of(locked)];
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

  // The text and the breakpoints can change from outside: in another tab, or by a file that is brought.
  useLayoutEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    const wanted = state.toText(props.text);
    const changes = state.doc.eq(wanted) ? undefined : smallestChange(state.doc, wanted);
    if (!changes && String(breakpointLines(state)) === String(props.breakpoints)) return;
    view.current?.dispatch({ changes, effects: setBreakpoints.of(props.breakpoints), userEvent: "replace" });
  }, [props.text, String(props.breakpoints)]);

  useEffect(() => {
    const [editor, line] = [view.current, wantedLine.value];
    if (!editor || !line) return;
    wantedLine.value = undefined;
    const anchor = editor.state.doc.line(Math.min(line, editor.state.doc.lines)).from;
    editor.dispatch({ selection: { anchor }, scrollIntoView: true });
    editor.focus();
  }, [wantedLine.value]);

  useEffect(() => view.current?.dispatch({ effects: setMarks.of(props.marks) }), [props.marks]);
  useEffect(() => view.current?.dispatch({ effects: setHeat.of(props.heat) }), [props.heat]);

  useEffect(() => {
    const state = view.current?.state;
    if (props.problems.length > 0) fetchExtras();
    if (!state || !extras.value) return;
    const found = props.problems.map((problem) => locate(problem, state.doc));
    view.current?.dispatch(extras.value.setDiagnostics(state, found));
    if (found[0]) view.current?.dispatch({ effects: EditorView.scrollIntoView(found[0].from, { yMargin: 40 }) });
  }, [props.problems, extras.value]);
  useEffect(() => {
    if (extras.value) view.current?.dispatch({ effects: StateEffect.appendConfig.of(extras.value.keys) });
  }, [extras.value]);

  useEffect(
    () => view.current?.dispatch({ effects: setCurrentLine.of(props.currentLine) }),
    [props.currentLine, props.moment],
  );

  // An edit moves the current line too, but then the editor must stay with the cursor.
  useEffect(() => {
    const [editor, line] = [view.current, props.currentLine];
    if (!editor || !line || line > editor.state.doc.lines) return;
    const { from } = editor.state.doc.line(line);
    const [{ top }, { scrollTop, clientHeight }] = [editor.lineBlockAt(from), editor.scrollDOM];
    const margin = props.isPicked ? 0 : clientHeight / 4;
    if (top >= scrollTop + margin && top <= scrollTop + clientHeight - margin - editor.defaultLineHeight) return;
    editor.scrollDOM.scrollTop = top - clientHeight / 2;
  }, [props.moment]);

  return <div class="editor" ref={parent} onFocusIn={fetchExtras} />;
}

/** Leaving the common start and end alone keeps the cursor where it is. */
function smallestChange(doc: Text, wanted: Text): ChangeSpec {
  const [old, now] = [doc.toString(), wanted.toString()];
  const shorter = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === now[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === now.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: wanted.slice(start, now.length - end) };
}

function locate({ line, column, message, severity }: Problem, doc: Text): Diagnostic {
  const at = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const from = Math.min(at.from + Math.max(column - 1, 0), at.to);
  const word = /^[\p{L}\p{N}_$]+|^./u.exec(doc.sliceString(from, at.to))?.[0] ?? "";
  return { from, to: from + word.length, severity: severity === "note" ? "info" : severity, message };
}
