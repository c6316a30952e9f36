/** The calling conventions, and the settings that belong to each, as Rust lists them. */
import site from "virtual:site";
import type { Arch, Bug, Settings } from "../vm.ts";

export const { conventions: CONVENTIONS, defaults: DEFAULTS } = site.choices;

export const ARCH_NAMES: Record<string, string> = Object.fromEntries(
  CONVENTIONS.map(({ arch, title }) => [arch, title]),
);

export function archOf(settings: Partial<Settings>): Arch {
  return settings.arch ?? DEFAULTS.arch;
}

/** The convention that a bug needs, if it needs one. */
export function archFor(bug: Bug): Arch | undefined {
  return CONVENTIONS.find(({ bugs }) => bugs.includes(bug))?.arch;
}

export function hasDeoptRule(arch: Arch): boolean {
  return CONVENTIONS.some((each) => each.arch === arch && each.has_deopt_rule);
}

/** The same settings on `arch`, without those that mean nothing there. */
export function onArch(settings: Partial<Settings>, arch: Arch): Partial<Settings> {
  const { deopt_rule, bugs, ...rest } = settings;
  const kept = bugs?.filter((bug) => (archFor(bug) ?? arch) === arch);
  return {
    ...rest,
    arch,
    ...(kept?.length && { bugs: kept }),
    ...(hasDeoptRule(arch) && deopt_rule && { deopt_rule }),
  };
}

/** The same settings on the next convention in the list, or after the last on the first. */
export function onOtherArch(settings: Partial<Settings>): Partial<Settings> {
  const next = CONVENTIONS[CONVENTIONS.findIndex(({ arch }) => arch === archOf(settings)) + 1] ?? CONVENTIONS[0];
  return onArch(settings, next?.arch ?? DEFAULTS.arch);
}
