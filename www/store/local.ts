/** Small preferences, in the browser's web storage. */
const PREFIX = "siphon.";

/** The frame of check.html, which has to show what a new reader would see. */
export const isBeingChecked = new URLSearchParams(location.search).get("embed") === "check";

/** What is kept for the `tab` lasts through a reload, and no other tab sees it. */
type Scope = "browser" | "tab";

/** Browsers refuse storage altogether to some embedded pages, by throwing. So does storage that is full. */
function stored<T>(scope: Scope, use: (storage: Storage) => T): T | undefined {
  try {
    return isBeingChecked ? undefined : use(scope === "tab" ? sessionStorage : localStorage);
  } catch {
    return undefined;
  }
}

/** Returns whether it could. */
export function remember(key: string, value: string | undefined, scope: Scope = "browser"): boolean {
  return !!stored(scope, (storage) => {
    if (value === undefined) storage.removeItem(PREFIX + key);
    else storage.setItem(PREFIX + key, value);
    return true;
  });
}

export function recall(key: string, scope: Scope = "browser"): string | undefined {
  return stored(scope, (storage) => storage.getItem(PREFIX + key)) ?? undefined;
}

/** The data under a key, if it is JSON. */
export function recallData(key: string): unknown {
  return stored("browser", (storage) => JSON.parse(storage.getItem(PREFIX + key) ?? ""));
}

/** The data under each key that starts with `family`. */
export function recallAll(family: string): { key: string; data: unknown }[] {
  const keys = (stored("browser", Object.keys) ?? []).filter((key) => key.startsWith(PREFIX + family));
  const short = keys.sort().map((key) => key.slice(PREFIX.length));
  return short.map((key) => ({ key, data: recallData(key) }));
}
