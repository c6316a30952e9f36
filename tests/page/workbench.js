import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

/** The page, as its user sees it. */
export class Workbench {
  constructor(page) {
    this.page = page;
    this.status = page.getByRole("status");
    this.output = page.locator(".console pre");
    this.headline = page.locator(".headline");
    this.editor = page.locator(".cm-content");
    this.frames = page.getByRole("region", { name: "Frames" });
    this.pane = page.getByRole("tabpanel");
    this.menu = page.getByLabel("Lesson", { exact: true });
    this.notice = page.getByRole("alert");
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });
  tab = (name) => this.page.getByRole("tab", { name, exact: true }).click();
  phase = (name) => expect(this.status).toHaveAttribute("data-phase", name);

  async open(address = "./") {
    await this.page.goto(address);
    await this.settled();
  }

  async pick(id) {
    await this.menu.selectOption(id);
    await this.settled();
  }

  async settled() {
    await this.phase("ended");
    await expect(this.headline).toBeVisible();
    await expect(this.page.locator("[aria-busy=true]")).toHaveCount(0);
  }

  async type(text) {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async run(text, phase = "ended") {
    if (text) await this.type(text);
    await this.button("Run").click();
    await this.phase(phase);
  }

  bring = (...files) =>
    this.page
      .locator("input[type=file]")
      .setInputFiles(files.map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })));

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await download.path());
  }

  /** The frames' names in the last picture that is drawn, oldest first. */
  frameNames = () => this.frames.locator(".picture").last().locator(".frame-heading .name");
}

/** Every test also checks that the page throws nothing, and calls no other host. */
export const test = base.extend({
  // Without this, javac's pack never arrives. That shows what works without it, and saves the time of warming it.
  javac: [false, { option: true }],
  bench: async ({ page, baseURL, javac }, use) => {
    if (!javac) await page.route("**/packs/compiler.*", () => {});
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(baseURL)) faults.push(request.url());
    });
    await use(new Workbench(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
