import { workspace } from "../app/workspace.ts";
import { Markdown } from "../shell/Markdown.tsx";

export function TaskPane() {
  return (
    <section class="surface task" tabindex={0} aria-label="The task">
      <Markdown text={workspace.value.assignment?.task.text ?? ""} />
    </section>
  );
}
