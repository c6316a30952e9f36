// The commands that the README and docs/ show, each page in a folder of its own.

import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout, folderWith, read } from "./installed.mjs";
import { follow, showsCommands } from "./transcript.mjs";

const pages = ["README.md", ...readdirSync(join(checkout, "docs")).map((name) => `docs/${name}`)];

for (const page of pages.filter((name) => name.endsWith(".md") && showsCommands(read(checkout, name)))) {
  test(`${page} shows commands that work`, async (t) => {
    const folder = folderWith();
    cpSync(join(checkout, "lessons"), join(folder, "lessons"), { recursive: true });
    await follow(t, folder, read(checkout, page));
  });
}
