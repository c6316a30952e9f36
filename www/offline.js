// The service worker, which keeps the site so that it works offline. The build puts SITE above this line.
/* global SITE */
const family = `siphon ${self.registration.scope} `;
const name = family + SITE.version;
// The data of other languages and their charsets is half of the site, so each part is kept only once it has been used.
const isRare = (file) => /packs\/(locale\.|sun\.nio\.cs\.ext)/.test(file);

self.addEventListener("install", (event) => {
  // Every file but the page has its content's hash in its name, so only the page could be stale in the HTTP cache.
  const request = (file) => new Request(file, { cache: file === "index.html" ? "reload" : "default" });
  const requests = SITE.files.filter((file) => !isRare(file)).map(request);
  event.waitUntil(caches.open(name).then((cache) => cache.addAll(requests)));
});

// A new version waits until the tabs of the old one have closed, since they may still ask for its packs.
self.addEventListener("activate", (event) => {
  const isOld = (key) => key.startsWith(family) && key !== name;
  const cleared = caches.keys().then((keys) => Promise.all(keys.filter(isOld).map((key) => caches.delete(key))));
  event.waitUntil(cleared.then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const kept = (request) => caches.match(request, { cacheName: name, ignoreVary: true });
  const { request } = event;
  // The page comes from the network when there is one, so that a visitor always gets the newest release.
  if (request.mode === "navigate") event.respondWith(fetch(request).catch(() => kept("index.html")));
  else event.respondWith(kept(request).then((response) => response ?? fetchAndKeep(request)));
});

async function fetchAndKeep(request) {
  const response = await fetch(request);
  if (response.ok && isRare(request.url)) await (await caches.open(name)).put(request, response.clone());
  return response;
}
