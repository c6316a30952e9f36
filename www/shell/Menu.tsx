import { course, partAt, parts } from "../app/course.ts";
import { NEW_PROGRAM, openPlace } from "../app/opening.ts";
import { askForName } from "../app/telling.ts";
import { retitle, workspace } from "../app/workspace.ts";
import { titles, withoutFiles } from "../store/saved.ts";
import { Button } from "./parts.tsx";

async function rename(): Promise<void> {
  const title = await askForName("Rename this program", workspace.value.title, "Rename");
  if (title) retitle(title);
}

/** A part of the course goes by its id, and all else by its place, unless the course has taken that name. */
function optionFor(place: string): string {
  return partAt(place)?.id ?? (parts.value.some(({ id }) => id === place) ? `saved/${place}` : place);
}

export function Menu() {
  const { id, title } = workspace.value;
  // A lesson that is not in this course is only worth listing if it has been worked on.
  const worked = [...titles.value].filter(([place]) => !withoutFiles.value.has(place));
  const own = [...new Map([...worked, [id, title]])].filter(([place]) => place && !partAt(place));
  own.sort(([, first], [, second]) => first.localeCompare(second, "en", { numeric: true }));
  const lessons = parts.value.filter(({ kind }) => kind === "lesson");
  const pick = ({ currentTarget: menu }: { currentTarget: HTMLSelectElement }) => {
    const places = [...parts.value.map(({ place }) => place), ...own.map(([place]) => place), NEW_PROGRAM];
    void openPlace(places.find((place) => optionFor(place) === menu.value) ?? id).then(() => {
      // What was picked may have failed to open.
      menu.value = optionFor(workspace.value.id);
    });
  };
  return (
    <div class="menu">
      <select aria-label="Lesson" value={optionFor(id)} onChange={pick}>
        {[...Map.groupBy(parts.value, ({ unit }) => unit)].map(([unit, listed]) => (
          <optgroup key={unit} label={course.value?.units[unit]?.title || course.value?.title}>
            {listed.map((part) => (
              <option key={part.id} value={part.id}>
                {part.kind === "lesson" ? `${lessons.indexOf(part) + 1}. ${part.title}` : `Assignment: ${part.title}`}
              </option>
            ))}
          </optgroup>
        ))}
        <optgroup label="Your programs">
          {own.map(([place, title]) => (
            <option key={place} value={optionFor(place)}>
              {title}
            </option>
          ))}
          <option value={optionFor(NEW_PROGRAM)}>New program…</option>
        </optgroup>
      </select>
      {id && !partAt(id) && <Button quiet icon="rename" label="Rename this program" onClick={rename} />}
    </div>
  );
}
