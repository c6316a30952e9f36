/**
 * The service worker, which keeps the site so that it works offline.
 *
 * The workbench's page and the manual's come from the network whenever the host gives them, so that a visitor gets the
 * newest release. So does the course's table of contents, since a course is published again without a new worker. Every
 * other file has its content's hash in its name, and so is never stale.
 */
import { clientsClaim, copyResponse } from "workbox-core";
import { registerRoute } from "workbox-routing";
import { CacheFirst, NetworkOnly } from "workbox-strategies";

declare const self: ServiceWorkerGlobalScope;
/** Given by the build. */
declare const SITE: { version: string; files: string[] };

/** How long a host may take over a page before the copy is shown. */
const PATIENCE_SECONDS = 3;

const { scope } = self.registration;
const family = `siphon ${scope} `;
const cacheName = family + SITE.version;

/** The data of other languages and their charsets is half of the site, so each part is kept only once it has been used. */
const isRare = (file: string): boolean => /packs\/(locale\.|sun\.nio\.cs\.ext)/.test(file);
/** Some hosts refuse files with no extension or an odd one. The site runs without its licences. */
const isNeeded = (file: string): boolean => /\.(html|js|json|css|bin|zip)$/.test(file);
const isPage = (file: string): boolean => file.endsWith(".html");

async function keep(cache: Cache, file: string): Promise<void> {
  const signal = isNeeded(file) ? undefined : AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const response = await fetch(file, { cache: isPage(file) ? "reload" : "default", signal });
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  // Many hosts redirect index.html to its folder, and a browser will not open a page from a redirected response.
  await cache.put(file, response.redirected ? await copyResponse(response) : response);
}

const CONTENTS = new URL("course.json", scope).href;
const isOfCourse = (address: string): boolean => address.startsWith(new URL("assets/course/", scope).href);

/** As much of `CourseContents` as matters here. */
interface Contents {
  lessons: { url: string }[];
  assignments: { url: string }[];
  mistakes: string[] | null;
}

/** `siphon serve --course` has taken over the address, and no copy may stand in for what an author is editing. */
async function retire(): Promise<void> {
  await self.registration.unregister();
  await forgetOldSites();
  await caches.delete(cacheName);
}

/** The contents are kept only once all that they list has been, so the copy is always a whole course. */
async function keepCourse(response: Response): Promise<"live" | undefined> {
  const { lessons, assignments, mistakes }: Contents = await response.clone().json();
  if (mistakes) return retire().then(() => "live");
  const cache = await caches.open(cacheName);
  const listed = [...lessons, ...assignments].map(({ url }) => new URL(url, scope).href);
  const kept = (await cache.keys()).map(({ url }) => url).filter(isOfCourse);
  await Promise.all(listed.filter((file) => !kept.includes(file)).map((file) => keep(cache, file)));
  await cache.put(CONTENTS, response);
  await Promise.all(kept.filter((file) => !listed.includes(file)).map((file) => cache.delete(file)));
  return undefined;
}

async function keepSite(): Promise<void> {
  const cache = await caches.open(cacheName);
  await keepCourse(await fetch(CONTENTS, { cache: "no-cache" }));
  const common = SITE.files.filter((file) => !isRare(file));
  await Promise.all(common.filter(isNeeded).map((file) => keep(cache, file)));
  await Promise.allSettled(common.filter((file) => !isNeeded(file)).map((file) => keep(cache, file)));
}

async function forgetOldSites(): Promise<void> {
  const old = (await caches.keys()).filter((key) => key.startsWith(family) && key !== cacheName);
  await Promise.all(old.map((key) => caches.delete(key)));
}

self.addEventListener("install", (event) => event.waitUntil(keepSite()));
// A new version waits until the tabs of the old one have closed, since they may still ask for its packs.
self.addEventListener("activate", (event) => event.waitUntil(forgetOldSites()));
clientsClaim();

const matchOptions = { cacheName, ignoreVary: true };
// A course keeps its own files beside the site's, and may revise them, so those are left to the network.
const ownFiles = new Set(SITE.files.map((file) => new URL(file, scope).href));

/** The file of a page's address, which may name only its folder, and may have a query and a fragment. */
const pageAt = (address: string): string => address.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
const keptPage = ({ url }: Request) => caches.match(pageAt(url), matchOptions);

registerRoute(
  ({ request, url }) => request.mode === "navigate" && isPage(pageAt(url.href)) && ownFiles.has(pageAt(url.href)),
  new NetworkOnly({
    networkTimeoutSeconds: PATIENCE_SECONDS,
    plugins: [
      {
        fetchDidSucceed: async ({ request, response }) =>
          (response.status >= 500 && (await keptPage(request))) || response,
        handlerDidError: ({ request }) => keptPage(request),
      },
    ],
  }),
);

async function answerWithContents(event: FetchEvent): Promise<Response> {
  const asked = fetch(CONTENTS, { cache: "no-cache" });
  let isCopyShown = false;
  const update = async (response: Response) => {
    if ((await keepCourse(response.clone())) !== "live" || !isCopyShown) return;
    const page = await self.clients.get(event.clientId);
    if (page instanceof WindowClient) await page.navigate(page.url);
  };
  event.waitUntil(asked.then(update).catch(() => {}));
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_SECONDS * 1000));
  const response = await Promise.race([asked.catch(() => undefined), late]);
  const copy = response && response.status < 500 ? undefined : await caches.match(CONTENTS, matchOptions);
  isCopyShown = !!copy;
  return copy ?? asked;
}

registerRoute(
  ({ url }) => url.href === CONTENTS,
  ({ event }) => answerWithContents(event as FetchEvent),
);
registerRoute(
  ({ url }) => isOfCourse(url.href),
  async ({ request }) => (await caches.match(request.url, matchOptions)) ?? fetch(request),
);
registerRoute(({ url }) => ownFiles.has(url.href), new CacheFirst({ cacheName, matchOptions }));
