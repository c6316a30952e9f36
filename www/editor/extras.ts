/** The parts of the editor that reading a lesson does not need. */
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { keymap } from "@codemirror/view";

export { setDiagnostics } from "@codemirror/lint";
export const keys = keymap.of([...searchKeymap, ...lintKeymap]);
