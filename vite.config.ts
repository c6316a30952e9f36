import { defineConfig } from "vite";
import { licences } from "./www/build/licences.ts";
import { manual } from "./www/build/manual.ts";
import { site, withoutPlainWasm } from "./www/build/site.ts";

export default defineConfig({
  // Relative addresses, so that the site works under any path.
  base: "./",
  // A missing file is a 404 in the preview, as on any static server.
  appType: "mpa",
  plugins: [manual(), licences(), site()],
  worker: { format: "es", plugins: () => [withoutPlainWasm()] },
  build: {
    outDir: "pkg/site",
    rolldownOptions: { input: ["index.html", "check.html"] },
    // Every browser that can run the page has it, and the two pages would share it as one more file.
    modulePreload: { polyfill: false },
    target: "es2023",
    // The browsers that index.html asks for. For older ones, light-dark() would be rewritten to follow only the system.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
