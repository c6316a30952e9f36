/** What is being edited and how it is shown. What has been run, and the moment that is selected, are the session's. */
import { signal } from "@preact/signals";
import type { Program } from "../store/program.ts";

export const PANES = [
  "profile",
  "inlining",
  "frames",
  "code",
  "heap",
  "loaders",
  "threads",
  "compare",
  "checks",
  "task",
] as const;
export type Pane = (typeof PANES)[number];
/** Whether a pane is about an assignment, and not about a run. */
export const isOfAssignment = (name: Pane): boolean => name === "checks" || name === "task";
/** What the Code pane can show. */
export type CodeView = "listing" | "graph" | "remarks" | "registers" | "method";

export const embedded = new URLSearchParams(location.search).has("embed");

export const program = signal<Program>({ files: [], settings: {} });
export const openFile = signal("");
/** Lines of the text as it is now, by the name of their file. */
export const breakpoints = signal<Record<string, number[]>>({});
export const pane = signal<Pane>("frames");
export const codeView = signal<CodeView>("listing");
/** The name of what the Compare pane is set to, if the user has set it. */
export const comparedWith = signal<string | undefined>(undefined);
/** The names of the comparisons with what was run earlier in this visit. */
export const EARLIER_SOURCE = { before: "The source before your edit", first: "The source as you first ran it" };
/** The name of the comparison with a log of real HotSpot, and the log that the user has brought for it. */
export const REAL_HOTSPOT = "A log of real HotSpot";
export const hotspotLog = signal<File | undefined>(undefined);
export const showJdk = signal(false);
/** Whether the pictures have the editor's room too. */
export const wide = signal(false);
/** A phone has room for the editor or the pictures, and not for both. */
export const side = signal<"program" | "pictures">("pictures");
export const showsContents = signal(false);
