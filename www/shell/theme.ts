import { computed, effect, signal } from "@preact/signals";
import { recall, remember } from "../store/saved.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});

const chosen = signal(recall("theme"));

export const dark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

effect(() => {
  document.documentElement.style.colorScheme = dark.value ? "dark" : "light";
});

export function switchTheme(): void {
  chosen.value = dark.value ? "light" : "dark";
  remember("theme", chosen.value);
}
