import { useMemo } from "preact/hooks";
import type { Member } from "../app/views.ts";
import { classKey } from "../run/identity.ts";
import type { Names } from "../run/names.ts";
import type { ClassChoice, ClassListing } from "../vm.ts";

interface Props {
  classes: ClassChoice[];
  listing: ClassListing | null | undefined;
  names: Names;
  onChoose: (member: Member) => void;
}

const keyOf = ({ name, loader_id }: ClassChoice) => classKey(name, loader_id);

/** A library class starts with its simple name, so that typing that finds it in the menu. */
function labelOf({ name, loader_id, is_loaded, jdk }: ClassChoice, names: Names): string {
  if (!is_loaded) return `${name} (not loaded)`;
  const home = name.slice(0, Math.max(name.lastIndexOf("."), 0));
  return `${names.class(name, loader_id)}${jdk && home ? ` (${home})` : ""}`;
}

export function MethodPicker({ classes, listing, names, onChoose }: Props) {
  const groups = useMemo(
    () =>
      ["Your program", "The class library, as far as it is loaded"].map((group, index) => (
        <optgroup key={group} label={group}>
          {classes
            .filter(({ jdk }) => jdk === (index === 1))
            .map((choice) => ({ key: keyOf(choice), label: labelOf(choice, names) }))
            .sort((a, b) => (a.label < b.label ? -1 : 1))
            .map(({ key, label }) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
        </optgroup>
      )),
    [classes],
  );
  const chooseClass = (key: string) => {
    const choice = classes.find((each) => keyOf(each) === key);
    if (choice) onChoose([choice.name, choice.loader_id, "", ""]);
  };
  const chooseMethod = (index: number) => {
    const method = listing?.methods[index];
    if (listing && method) onChoose([listing.class.name, listing.class.loader_id, method.name, method.descriptor]);
  };
  const methods = listing?.methods ?? [];
  // A bridge method differs only in what it returns.
  const isAlone = (label: string) => methods.filter((other) => other.label === label).length === 1;
  return (
    <>
      <select
        aria-label="Class"
        value={listing ? keyOf(listing.class) : ""}
        onChange={(event) => chooseClass(event.currentTarget.value)}
      >
        {groups}
      </select>
      <select
        aria-label="Method"
        value={listing?.chosen ?? ""}
        onChange={(event) => chooseMethod(Number(event.currentTarget.value))}
      >
        {methods.map(({ name, descriptor, label }, index) => (
          <option key={index} value={index}>
            {isAlone(label) ? label : name + descriptor}
          </option>
        ))}
      </select>
    </>
  );
}
