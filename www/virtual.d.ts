/** Made by www/build/site.ts. */
declare module "virtual:site" {
  const site: {
    lessons: import("./store/lesson.ts").Lesson[];
    packs: Record<string, { url: string; bytes: number }>;
    assignments: { name: string; title: string; url: string }[];
    /** The source that the policy tab starts with. */
    policy: string;
    wasmBytes: number;
  };
  export default site;
}
