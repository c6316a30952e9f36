/** Made by www/build/site.ts. */
declare module "virtual:site" {
  const site: {
    packs: Record<string, import("./worker/fetch.ts").Download>;
    /** The source that the policy tab starts with. */
    policy: string;
    choices: import("./vm.ts").Choices;
    wasm: Record<import("./worker/fetch.ts").Edition, import("./worker/fetch.ts").Download>;
  };
  export default site;
}

/** Made by www/build/manual.ts, from docs/glossary.md. */
declare module "virtual:glossary" {
  const terms: import("./glossary/terms.ts").Term[];
  export default terms;
}
