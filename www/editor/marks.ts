/** What a run has to say about the source, drawn into the editor. Marks move with the text as it is edited. */
import {
  type EditorState,
  type Extension,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, lineNumbers, WidgetType } from "@codemirror/view";

export interface Mark {
  line: number;
  kind: "inlined" | "refused" | "mixed" | "osr" | "deopt" | "trap" | "kept" | "harmless" | "optimised";
  /** For a call, where its name is written in the line. */
  name?: { column: number; length: number };
  /** For remarks, a word or two to follow the line. */
  label?: string;
  title: string;
  select: () => void;
}

const GLYPHS = {
  inlined: "✓",
  refused: "✕",
  mixed: "✓✕",
  osr: "▲",
  deopt: "▼",
  trap: "▽",
  kept: "✕",
  harmless: "✕",
  optimised: "✓",
};

function badge(mark: Mark): HTMLElement {
  const element = document.createElement("span");
  element.className = `mark mark-${mark.kind}`;
  element.title = mark.title;
  // Drawn by the style sheet, so that the glyph is never part of the program's text.
  element.dataset.glyph = GLYPHS[mark.kind] + (mark.label ? ` ${mark.label}` : "");
  element.onmousedown = (event) => {
    event.preventDefault();
    mark.select();
  };
  return element;
}

class TextBadge extends WidgetType {
  constructor(readonly mark: Mark) {
    super();
  }
  toDOM = () => badge(this.mark);
}

class LineBadge extends GutterMarker {
  constructor(readonly mark: Mark) {
    super();
  }
  override toDOM = () => badge(this.mark);
}

class Breakpoint extends GutterMarker {
  override elementClass = "breakpoint";
}

export const setMarks = StateEffect.define<Mark[]>();
export const setCurrentLine = StateEffect.define<number | undefined>();
export const setBreakpoints = StateEffect.define<number[]>();

/** A set of ranges that an effect replaces, and that otherwise follows edits. */
export function followingField<T, V extends RangeValue>(
  effect: ReturnType<typeof StateEffect.define<T>>,
  place: (value: T, state: EditorState) => Range<V>[],
) {
  return StateField.define<RangeSet<V>>({
    create: () => RangeSet.empty,
    update(ranges, change) {
      const set = change.effects.findLast((each) => each.is(effect));
      return set ? RangeSet.of(place(set.value, change.state), true) : ranges.map(change.changes);
    },
  });
}

export function lineAt(state: EditorState, line: number | undefined) {
  return line !== undefined && line >= 1 && line <= state.doc.lines ? [state.doc.line(line)] : [];
}

function placeInText(mark: Mark, state: EditorState): Range<Decoration>[] {
  return lineAt(state, mark.line).flatMap((line) => {
    if (mark.label) return Decoration.widget({ widget: new TextBadge(mark), side: 2 }).range(line.to);
    if (!mark.name?.length || mark.name.column + mark.name.length > line.length) return [];
    const from = line.from + mark.name.column;
    const to = from + mark.name.length;
    return [
      Decoration.mark({ class: `call call-${mark.kind}` }).range(from, to),
      Decoration.widget({ widget: new TextBadge(mark), side: 1 }).range(to),
    ];
  });
}

const inText = followingField(setMarks, (marks, state) => marks.flatMap((mark) => placeInText(mark, state)));

const lineBadges = followingField<Mark[], GutterMarker>(setMarks, (marks, state) =>
  marks.flatMap((mark) =>
    mark.name || mark.label ? [] : lineAt(state, mark.line).map((at) => new LineBadge(mark).range(at.from)),
  ),
);

const currentLine = followingField(setCurrentLine, (line, state) =>
  lineAt(state, line).map((at) => Decoration.line({ class: "current-line" }).range(at.from)),
);

const breakpoints = followingField<number[], GutterMarker>(setBreakpoints, (lines, state) =>
  lines.flatMap((line) => lineAt(state, line)).map((at) => new Breakpoint().range(at.from)),
);

export function breakpointLines(state: EditorState): number[] {
  const lines = new Set<number>();
  state.field(breakpoints).between(0, state.doc.length, (from) => void lines.add(state.doc.lineAt(from).number));
  return [...lines];
}

export function toggleBreakpoint(view: EditorView, position = view.state.selection.main.head): boolean {
  const line = view.state.doc.lineAt(position).number;
  const lines = breakpointLines(view.state);
  view.dispatch({
    effects: setBreakpoints.of(lines.includes(line) ? lines.filter((n) => n !== line) : [...lines, line]),
  });
  return true;
}

const togglesBreakpoint = { click: (view: EditorView, line: { from: number }) => toggleBreakpoint(view, line.from) };

export const marks: Extension = [
  [inText, lineBadges, currentLine, breakpoints],
  EditorView.decorations.from(inText),
  EditorView.decorations.from(currentLine),
  gutter({
    class: "breakpoints",
    markers: (view) => view.state.field(breakpoints),
    domEventHandlers: togglesBreakpoint,
  }),
  lineNumbers({ domEventHandlers: togglesBreakpoint }),
  gutter({ class: "line-badges", markers: (view) => view.state.field(lineBadges) }),
];
