// Stores the pages that firestep/offline.py lists, with what they use, and serves them when Firestep cannot be reached.
// There is one cache, named after the player. Edits never pass through here.

const TIMEOUT_MS = 4000;
const STALLED_TIMEOUT_MS = 1000;
const RETRY_TIMEOUT_MS = 30000;
const STORING_TIMEOUT_MS = 20000;
const TIMED_OUT = Symbol("timed out");
const MOST_FILES = 1500;
const MOST_BYTES = 40e6;
const OFFLINE_PAGE = "/offline";
// A proxy answers with one of these while Firestep is down.
const GATEWAY_ERRORS = [502, 503, 504];
// These are stored once they have been opened.
const OPENED = /^\/(s|play)\/[-\w]+$/;
const BUILDER = /^\/w\/[-\w]+$/;
const HASHED = /^\/static\/.*\.[0-9a-f]{12}\.\w+$/;
// No listed page is meant to hold one of these, but a player may have pasted one into a story.
const SECRET_LINK = /\/(edit|recover|organiser|game|seat|place|invite|join|pack)\/[0-9a-f]{40}/;
// Beside the listed pages, only what these find in a stored page is stored.
const STATIC_FILES = /(?:href|src)="(\/static\/[^"#]+)/g;
const STYLE_FILES = /url\("([^"#]+)/g;
const MODELS = /href="(\?model=\d+)"/g;
const RULES = /class="term[^"]*"\s+href="(\/rules\/[^"#?]+)/g;
const KEYWORDS = /class="term[^"]*"\s+href="(\/rules\/[^"/]+\/keywords\/[^"#?]+)/g;
const PICTURES = /src="(\/[ws]\/[-\w]+\/pictures\/[-\w]+\/\w+\.jpg)"/g;

const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];
const pathOf = (url) => new URL(url, location).pathname;
const isUnder = (url, path) => `${pathOf(url)}/`.startsWith(`${path}/`);
// A rule has one URL for its page and for the dialog that htmx asks for.
const dialogKey = (path) => `${path}?dialog`;

// One refresh runs at a time, and an edit stops it.
let queue = Promise.resolve();
let running = new AbortController();
let waitingRefreshes = 0;
let isThoroughDue = false;
let submittedAt = 0;
// After one request has timed out, the next ones wait less, until any is answered.
let isStalled = false;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("message", (event) => {
  waitingRefreshes += 1;
  isThoroughDue ||= event.data.isThorough;
  const start = () => {
    waitingRefreshes -= 1;
    return refresh(event.data.visited, event.source);
  };
  queue = queue.then(start).catch(() => {});
  event.waitUntil(queue);
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  const path = url.pathname;
  if (url.origin !== location.origin) return;
  if (request.method !== "GET") {
    // A form leads to a new page, and the builder has a timer, so each of these is followed by another refresh.
    if (request.mode === "navigate" || BUILDER.test(path)) running.abort();
    if (request.mode === "navigate") submittedAt = Date.now();
    if (/^\/account\/(sign-out|delete)$/.test(path)) event.waitUntil(forgetAll());
    else if (/^\/w\/[-\w]+\/delete$/.test(path)) event.waitUntil(forget(path.replace(/\/delete$/, "")));
  } else if (request.mode === "navigate") {
    event.respondWith(openPage(request, url));
  } else if (HASHED.test(path)) {
    event.respondWith(storedCopy(path).then((copy) => copy ?? fetch(request)));
  } else if (path.startsWith("/static/") || request.destination === "image") {
    event.respondWith(networkFirst(request, path));
  } else if (path.startsWith("/rules/") && !url.search && request.headers.has("HX-Request")) {
    event.respondWith(networkFirst(request, dialogKey(path)));
  } else if (/^\/play\/[-\w]+\/changes$/.test(path)) {
    event.respondWith(fetchOrForget(request, path.replace(/\/changes$/, "")));
  }
});

// Storage that fails must not take the site with it.
const storedCopy = (key) => caches.match(key, { ignoreVary: true }).catch(() => undefined);

async function fetchOrForget(request, key) {
  const response = await fetch(request);
  isStalled = false;
  if ([404, 410].includes(response.status) && (await storedCopy(key))) await forget(pathOf(key));
  return response;
}

async function networkFirst(request, key, isPatient = false) {
  const answer = fetchOrForget(request, key);
  const usualMs = isStalled ? STALLED_TIMEOUT_MS : TIMEOUT_MS;
  const timeout = new Promise((resolve) => setTimeout(resolve, isPatient ? RETRY_TIMEOUT_MS : usualMs, TIMED_OUT));
  const response = await Promise.race([answer.catch(() => {}), timeout]);
  if (response === TIMED_OUT) isStalled = true;
  else if (response && !GATEWAY_ERRORS.includes(response.status)) return response;
  return (await storedCopy(key)) ?? answer;
}

async function openPage(request, { pathname, search, searchParams }) {
  const details = `${pathname}?model=${searchParams.get("model")}&tab=Details`;
  const key = searchParams.has("model") && (await storedCopy(details)) ? details : pathname;
  // Try again leads from a page to itself. It waits longer, or a slow connection could never get past the read-only copy.
  const isRetry = request.referrer === request.url && !pathname.startsWith("/play/");
  // So does the page that a form leads to, since an older copy of it would suggest that the form had failed.
  const followsForm = Date.now() - submittedAt < RETRY_TIMEOUT_MS;
  try {
    const response = await networkFirst(request, search && pathname.startsWith("/rules/") ? pathname + search : key, isRetry || followsForm);
    if (response.type !== "opaqueredirect") submittedAt = 0;
    return response;
  } catch {
    return (await storedCopy(OFFLINE_PAGE)) ?? Response.error();
  }
}

async function forgetAll() {
  for (const name of await caches.keys()) await caches.delete(name);
}

async function forget(path) {
  await removeWhere((url) => isUnder(url, path));
}

async function removeWhere(isUnwanted) {
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const { url } of await cache.keys()) if (isUnwanted(url)) await cache.delete(url);
  }
}

// The latest comes first, since the server keeps only so many.
async function openedPages(visited) {
  const [name] = await caches.keys();
  const requests = name ? await (await caches.open(name)).keys() : [];
  return [...new Set([visited, ...requests.map(({ url }) => pathOf(url)).reverse()])].filter((path) => OPENED.test(path));
}

async function refresh(visited, tab) {
  const controller = (running = new AbortController());
  async function get(url, headers) {
    const timer = setTimeout(() => controller.abort(), STORING_TIMEOUT_MS);
    const options = { headers: { "Firestep-Storing": "1", ...headers }, cache: "no-store", redirect: "manual" };
    return fetch(url, { ...options, signal: controller.signal }).finally(() => clearTimeout(timer));
  }
  const query = new URLSearchParams((await openedPages(visited)).map((path) => ["opened", path]));
  const { player, pages, siteVersion } = await (await get(`/offline/pages?${query}`)).json();

  const others = (await caches.keys()).filter((name) => name !== player);
  for (const name of others) await caches.delete(name);
  // What another player opened is not this one's. A visitor who has just made a first warband keeps theirs.
  if (others.some((name) => name !== "nobody")) return refresh(visited, tab);
  tab?.postMessage(Object.keys(pages));
  await removeWhere((url) => {
    const page = pathOf(url).match(/^\/(w|s|play)\/[-\w]+/)?.[0];
    return page && !(page in pages);
  });

  const store = new Store(await caches.open(player), get, siteVersion);
  const texts = new Map();
  for (const [path, version] of Object.entries(pages)) {
    // A game moves on with every tap, which its version does not follow.
    const isStale = path === visited && path.startsWith("/play/");
    texts.set(path, await store.keep(path, version, { isStale }));
  }
  // Between edits, only the listed pages are worth the server's time.
  if (!isThoroughDue) return;
  for (const [path, text] of texts) {
    // A later visit may have a page to store or to clear, so it goes first, and then carries this work on.
    if (waitingRefreshes) return;
    await keepLinked(store, path, pages[path], text);
  }
  isThoroughDue = waitingRefreshes > 0;
  await removeWhere((url) => !store.kept.has(url));
}

async function keepLinked(store, path, version, text) {
  let all = text;
  for (const model of found(text, MODELS)) all += await store.keep(`${path}${model}&tab=Details`, version);
  // A rule may rest on further keywords, which join the set as it is gone through.
  const rules = new Set(found(all, RULES));
  for (const rule of rules) {
    const dialog = await store.keep(rule, store.siteVersion, { key: dialogKey(rule), headers: { "HX-Request": "true" } });
    for (const keyword of found(dialog, KEYWORDS)) rules.add(keyword);
    await store.keep(rule, store.siteVersion);
  }
  for (const picture of found(all, PICTURES)) await store.keep(picture);
}

// What one refresh has kept so far.
class Store {
  kept = new Set();
  bytes = 0;

  constructor(cache, get, siteVersion) {
    Object.assign(this, { cache, get, siteVersion });
  }

  // Resolves to the text of the page or stylesheet. Its files are stored before it is, so that it never lacks them.
  async keep(url, version = "", { key = url, headers, isStale } = {}) {
    const { href } = new URL(key, location);
    const isFull = this.kept.size >= MOST_FILES || this.bytes >= MOST_BYTES;
    if (this.kept.has(href) || (isFull && !url.startsWith("/static/"))) return "";
    const old = await this.cache.match(key, { ignoreVary: true });
    const isCurrent = old?.headers.get("Firestep-Version") === version && !isStale;
    const fresh = isCurrent ? undefined : await this.get(url, headers);
    if ([404, 410].includes(fresh?.status)) await forget(pathOf(url));
    const response = fresh?.ok ? fresh : await this.cache.match(key, { ignoreVary: true });
    if (!response) {
      if (url.startsWith("/static/")) throw new Error(`${url} is missing, so its page is not stored`);
      return "";
    }

    const body = await response.blob();
    const text = /^text\/(html|css)/.test(body.type) ? await body.text() : "";
    if (SECRET_LINK.test(text)) {
      await this.cache.delete(key);
      return "";
    }
    const files = found(text, body.type.startsWith("text/css") ? STYLE_FILES : STATIC_FILES);
    // A server that cannot collect its static files serves them under plain names, which an upgrade does not change.
    for (const file of files.map((name) => new URL(name, href).pathname)) {
      await this.keep(file, HASHED.test(file) ? "" : this.siteVersion);
    }
    if (response === fresh) {
      const dated = text.replace("<html", `<html data-stored-at="${Date.now()}"`);
      const copy = new Response(dated || body, { headers: fresh.headers });
      for (const name of ["Content-Encoding", "Content-Length"]) copy.headers.delete(name);
      copy.headers.set("Firestep-Version", version);
      await this.cache.put(key, copy);
    }
    this.kept.add(href);
    this.bytes += body.size;
    return text;
  }
}
