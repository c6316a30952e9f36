import { defineConfig } from "@playwright/test";

const port = Number(process.env.SIPHON_TEST_PORT ?? 4173);
// The site is served under a path, as a course's pages would serve it.
const baseURL = `http://localhost:${port}/course/siphon/`;

const chromium = (executablePath: string | undefined) =>
  ({ browserName: "chromium", serviceWorkers: "block", launchOptions: { executablePath } }) as const;

export default defineConfig({
  testDir: "tests/page",
  // Every page that is edited starts a javac of its own, so more at once would only share the cores of a small machine.
  workers: 2,
  fullyParallel: true,
  timeout: 240_000,
  expect: { timeout: 90_000 },
  forbidOnly: true,
  reporter: "list",
  use: { baseURL, viewport: { width: 1366, height: 768 }, actionTimeout: 90_000 },
  webServer: {
    command: `vite preview --base /course/siphon/ --port ${port} --strictPort`,
    url: baseURL,
    // A Vite that is killed leaves its lock behind, and the next refuses to start if another process has that id by then.
    gracefulShutdown: { signal: "SIGTERM", timeout: 10_000 },
  },
  projects: [
    {
      name: "chromium",
      testIgnore: ["webkit.spec.js", "whole-path.spec.js"],
      use: chromium(process.env.CHROMIUM_SHELL || process.env.CHROMIUM),
    },
    { name: "whole-chromium", testMatch: "whole-path.spec.js", use: chromium(process.env.CHROMIUM) },
    {
      name: "firefox",
      testMatch: "whole-path.spec.js",
      // An ordinary Firefox, driven over WebDriver BiDi.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: process.env.FIREFOX } },
    },
    { name: "webkit", testMatch: "webkit.spec.js" },
  ],
});
