/** The profile in the editor's gutter: a warm line number where the steps went, and the figures while the Profile pane is open. */
import { type Extension, StateEffect } from "@codemirror/state";
import { GutterMarker, gutter, gutterLineClass } from "@codemirror/view";
import { percent, type Totals } from "../run/profile.ts";
import { followingField, lineAt } from "./marks.ts";

export interface Heat {
  line: number;
  /** From 0 to 1. */
  share: number;
  /** A figure takes room from the text. */
  hasFigure: boolean;
}

/** The least share of each of the shades, which the style sheet has. */
const SHADES = [0.01, 0.05, 0.2, 0.5];

export function heatOf({ lines, steps }: Totals, path: string, hasFigure: boolean): Heat[] {
  const here = lines.filter(({ method }) => method.path === path);
  return [...Map.groupBy(here, ({ line }) => line)]
    .map(([line, parts]) => ({ line, hasFigure, share: parts.reduce((sum, part) => sum + part.steps, 0) / steps }))
    .filter(({ share }) => share >= (SHADES[0] ?? 0));
}

class Shade extends GutterMarker {
  constructor(share: number) {
    super();
    this.elementClass = `heat-${SHADES.findLastIndex((least) => share >= least)}`;
  }
}

class Figure extends GutterMarker {
  constructor(readonly share: number) {
    super();
  }
  override toDOM() {
    const element = document.createElement("span");
    element.textContent = percent(this.share, 1);
    element.title = "This line's share of the run's steps, with those of the class library's methods that it calls.";
    return element;
  }
}

export const setHeat = StateEffect.define<Heat[]>();

const markersOf = (Marker: new (share: number) => GutterMarker, isShown: (heat: Heat) => boolean) =>
  followingField<Heat[], GutterMarker>(setHeat, (heat, state) =>
    heat
      .filter(isShown)
      .flatMap(({ line, share }) => lineAt(state, line).map(({ from }) => new Marker(share).range(from))),
  );
const shades = markersOf(Shade, () => true);
const figures = markersOf(Figure, ({ hasFigure }) => hasFigure);

export const heat: Extension = [
  [shades, figures, gutterLineClass.from(shades)],
  gutter({
    class: "heat-figures",
    markers: (view) => view.state.field(figures),
    domEventHandlers: {
      click(view, { from }) {
        view.dispatch({ selection: { anchor: from } });
        return true;
      },
    },
  }),
];
