// In a browser, the test runner serves the crate's folder. This gives the same paths to tests under Node.
import { readFile } from "node:fs/promises";

globalThis.fetch = async (path) => new Response(await readFile(new URL(`../..${path}`, import.meta.url)));
