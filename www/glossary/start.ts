/** All of the glossary that a first visit waits for. The rest, with the definitions, comes when it may be wanted. */
import { tell } from "../app/telling.ts";

/** Without it the page still works, so a failure is told only to someone who has asked. */
export const loadGlossary = () => import("./layer.tsx").catch(() => undefined);

export async function explainWords(): Promise<void> {
  const glossary = await loadGlossary();
  if (glossary) glossary.startTour();
  else tell("The glossary could not be fetched. Reload the page.");
}

export function listenForQuestions(): void {
  addEventListener("pointermove", async (move) => (await loadGlossary())?.onMove(move), { once: true });
  addEventListener("pointerdown", loadGlossary, { once: true });
  addEventListener("keydown", (key) => {
    const isTyping = (key.target as Element).closest("input:not([type=checkbox]), textarea, .editor");
    if (key.key !== "F1" && (key.key !== "?" || isTyping)) return;
    key.preventDefault();
    void explainWords();
  });
}
