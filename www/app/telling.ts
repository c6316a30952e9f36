/** Telling the user something, and asking. */
import { signal } from "@preact/signals";
import { messageOf } from "../run/run.ts";
import { Superseded } from "../worker/machine.ts";

export interface Notice {
  text: string;
  action?: { label: string; take: () => unknown };
}

export interface Question {
  title: string;
  text: string;
  /** The first is the one to recommend. */
  choices: readonly string[];
  /** With this, the reply is typed, and starts as this. */
  draft?: string;
  reply: (given: string | undefined) => void;
}

export const notice = signal<Notice | undefined>(undefined);
export const question = signal<Question | undefined>(undefined);

export function tell(text: string, action?: Notice["action"]): void {
  notice.value = { text, action };
}

/** Tells the user of a failure, unless the work was simply no longer wanted. */
export function report(error: unknown): void {
  if (!(error instanceof Superseded)) tell(messageOf(error));
}

export const NOT_FETCHED = "This part of the page could not be fetched. Reload the page.";

/** A module that is imported on demand, or an error that a reader can understand. */
export function fetched<Module>(importing: Promise<Module>): Promise<Module> {
  return importing.catch((cause) => Promise.reject(new Error(NOT_FETCHED, { cause })));
}

function put(asked: Omit<Question, "reply">): Promise<string | undefined> {
  question.value?.reply(undefined);
  return new Promise((resolve) => {
    question.value = {
      ...asked,
      reply(given) {
        question.value = undefined;
        resolve(given);
      },
    };
  });
}

/** Returns nothing if the question is dismissed. */
export async function choose<T extends string>(title: string, text: string, choices: readonly T[]) {
  const given = await put({ title, text, choices });
  return choices.find((choice) => choice === given);
}

export async function askForName(title: string, draft: string, action: string, text = "Name") {
  return (await put({ title, text, choices: [action], draft }))?.trim() || undefined;
}
