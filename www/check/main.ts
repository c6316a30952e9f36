/** check.html: goes through the lessons in a frame, and lists what they do not show. It shares no code with the workbench. */
import type { PageFinding } from "../vm.ts";
import type { Inspection } from "./inspection.ts";

const element = (id: string) => document.getElementById(id) as HTMLElement;
const [status, list, frame] = [element("status"), element("findings"), element("frame") as HTMLIFrameElement];
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const findings: PageFinding[] = [];

function note(finding: PageFinding): void {
  const { lesson, step, key, message, is_warning } = finding;
  // A line that wraps does so at every step.
  if (is_warning && /wraps/.test(message) && findings.some((it) => it.lesson === lesson && it.message === message))
    return;
  findings.push(finding);
  const [item, link] = [document.createElement("li"), document.createElement("a")];
  link.href = `./?${new URLSearchParams({ lesson, step: String(step + 1) })}`;
  link.target = "_blank";
  link.textContent = `${lesson}, step ${step + 1}`;
  item.className = is_warning ? "warning" : "mistake";
  item.append(is_warning ? "Warning: " : "Mistake: ", link, `, ${key}: ${message}`);
  list.append(item);
}

/** Returns how many steps it went through. */
async function goThrough(workbench: Inspection, lesson: string, place: string): Promise<number> {
  let step = 0;
  try {
    status.textContent = `Opening ${lesson}…`;
    for (const steps = await workbench.open(place); step < steps; step++) {
      status.textContent = `Checking ${lesson}, step ${step + 1} of ${steps}…`;
      for (const finding of await workbench.inspect(step)) note({ lesson, step, ...finding });
    }
  } catch (error) {
    note({ lesson, step, key: "text", message: String(error), is_warning: false });
  }
  return step;
}

async function check(workbench: Inspection): Promise<string> {
  const trouble = workbench.trouble();
  if (trouble) return trouble;
  const named = new URLSearchParams(location.search).getAll("lesson");
  const lessons = workbench.lessons().filter(({ id }) => named.length === 0 || named.includes(id));
  let steps = 0;
  for (const { id, place } of lessons) steps += await goThrough(workbench, id, place);
  if (workbench.isLive()) {
    await fetch(location.href, { method: "POST", body: JSON.stringify(findings) }).catch(() => {});
  }
  const warnings = findings.filter(({ is_warning }) => is_warning).length;
  const absent = named.filter((name) => !lessons.some(({ id }) => id === name));
  return (
    `Checked ${counted(steps, "step")} of ${counted(lessons.length, "lesson")}: ` +
    `${counted(findings.length - warnings, "mistake")} and ${counted(warnings, "warning")}.` +
    (absent.length > 0 ? ` Not in the course, and so not checked: ${absent.join(", ")}.` : "")
  );
}

frame.addEventListener("inspectable", async (offer) => {
  status.textContent = await check((offer as CustomEvent<Inspection>).detail);
  status.dataset.done = "";
});
frame.src = "./?embed=check";
