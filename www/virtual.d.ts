/** Made by www/build/site.ts. */
declare module "virtual:site" {
  const site: {
    lessons: import("./store/lesson.ts").Lesson[];
    packs: Record<string, { url: string; bytes: number }>;
    wasmBytes: number;
  };
  export default site;
}
