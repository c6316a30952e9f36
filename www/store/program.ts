/**
 * Everything that decides a run. Links and saved edits both hold one of these, so this shape is a stored format:
 * add optional fields only.
 */
import * as v from "valibot";
import { fromBase64 } from "./base64.ts";

const SourceFile = v.object({ name: v.string(), text: v.string() });
const BinaryFile = v.object({ name: v.string(), base64: v.pipe(v.string(), v.regex(/^[\w-]*$/)) });
export const ProgramFile = v.union([SourceFile, BinaryFile]);

export const Program = v.object({
  files: v.array(ProgramFile),
  /** Flags of `siphon run`. They keep their meaning in every release, and the VM parses them. */
  options: v.array(v.string()),
  /** Standard input. */
  input: v.optional(v.string(), ""),
  /** The source of the student's inlining policy. */
  policy: v.optional(v.string()),
});

export type Program = v.InferOutput<typeof Program>;
export type ProgramFile = v.InferOutput<typeof ProgramFile>;
export type SourceFile = v.InferOutput<typeof SourceFile>;

export function isSource(file: ProgramFile): file is SourceFile {
  return "text" in file;
}

export function bytesOf(file: ProgramFile): Uint8Array {
  return isSource(file) ? new TextEncoder().encode(file.text) : fromBase64(file.base64);
}

export function sameFiles(left: ProgramFile[], right: ProgramFile[]): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}
