/** How types, objects and sizes are spelt. */
import type { Names } from "../run/names.ts";
import { count } from "../run/words.ts";
import type { Referent, TypeName } from "../vm.ts";

export const hex = (address: number): string => address.toString(16);

export function size(bytes: number): string {
  if (bytes < 10 << 10) return count(bytes, "byte");
  return bytes < 1 << 20
    ? `${Math.round(bytes / 1024).toLocaleString("en")} KB`
    : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

export function typeLabel({ element, dimensions, loader_id }: TypeName, names: Names): string {
  const bare = names.class(element);
  return bare + "[]".repeat(dimensions) + names.class(element, loader_id).slice(bare.length);
}

export function objectLabel({ class: type, address }: Referent, names: Names): string {
  return `${typeLabel(type, names)}@${hex(address)}`;
}

export const generation = (young: boolean): string => (young ? "young" : "old");

export const generationTone = (young: boolean): string => `tone-${generation(young)}`;
