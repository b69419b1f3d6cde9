// The page's part in working with no connection: it prompts the service worker, and marks a stored copy as one.
{
  const AFTER_EDIT_MS = 2000;
  const AFTER_EDITING_MS = 20000;
  const { storedAt } = document.documentElement.dataset;
  // Browsers allow a service worker only on HTTPS and localhost.
  const workers = navigator.serviceWorker;

  async function refresh(isThorough) {
    (await workers.ready).active.postMessage({ visited: location.pathname, isThorough });
  }

  function keepStoredPagesFresh() {
    let timers = [];
    const stopTimers = () => timers.splice(0).forEach(clearTimeout);
    workers.register("/service-worker.js").catch(() => {});
    // The tracker remembers a game's state for the sake of its stored page, and a worker cannot reach local storage.
    workers.onmessage = ({ data: paths }) => {
      const games = storageKeys().filter((key) => key.startsWith("game:"));
      for (const key of games) if (!paths.includes(key.split(":")[1])) localStorage.removeItem(key);
    };
    // A stored copy may be on show only because the connection is slow, and the next one should be newer.
    refresh(!storedAt);
    document.addEventListener("htmx:responseError", ({ detail }) => detail.xhr.status === 404 && refresh(false));
    document.addEventListener("answered", ({ detail: { request } }) => {
      if (!request.fields) return;
      stopTimers();
      timers = [setTimeout(refresh, AFTER_EDIT_MS, false), setTimeout(refresh, AFTER_EDITING_MS, true)];
    });
    // A phone that goes into a pocket runs no timers.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden || !(timers.length || byId("tracker"))) return;
      stopTimers();
      refresh(true);
    });
  }

  function ageOf(time) {
    const minutes = Math.floor((Date.now() - time) / 60000);
    const [unit, size] = [["day", 1440], ["hour", 60], ["minute", 1]].find(([, length]) => minutes >= length) ?? [];
    return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(minutes / size), unit) : "just now";
  }

  function showAge() {
    const banner = byId("stored-copy").content.firstElementChild;
    banner.querySelector("time").textContent = ageOf(storedAt);
    // On a phone, an open panel covers the rest of the page.
    (document.querySelector(".builder.is-open .panel-body") ?? byId("main")).prepend(banner);
  }

  function disableLink(link) {
    link.removeAttribute("href");
    link.setAttribute("aria-disabled", "true");
  }

  function makeReadOnly() {
    for (const control of byId("main").querySelectorAll("button, input, select, textarea")) control.disabled = true;
    // Of the builder's panels, only a model's details are stored. Each is a page, so its link is followed plainly.
    for (const link of document.querySelectorAll(".builder a[href^='?']")) {
      if (/^\?(model=\d+(&tab=Details)?)?$/.test(link.getAttribute("href"))) {
        link.addEventListener("click", (event) => event.stopPropagation());
      } else {
        disableLink(link);
      }
    }
    byId("main").querySelectorAll("a[href^='/']").forEach(async (link) => {
      if (!(await caches.match(link.pathname, { ignoreVary: true }))) disableLink(link);
    });
  }

  async function listStoredPages() {
    const [name] = await caches.keys();
    const cache = await caches.open(name);
    for (const { url } of await cache.keys()) {
      const kind = url.slice(location.origin.length).match(/^\/(w|s|play)\/[-\w]+$/)?.[1];
      if (!kind) continue;
      const text = await (await cache.match(url, { ignoreVary: true })).text();
      const { title } = new DOMParser().parseFromString(text.match(/<title>.*?<\/title>/s)[0], "text/html");
      const row = byId("stored-page").content.cloneNode(true);
      Object.assign(row.querySelector("a"), { href: url, textContent: title.replace(/ · Firestep$/, "") });
      row.querySelector("time").textContent = ageOf(text.match(/data-stored-at="(\d+)"/)[1]);
      const section = byId("stored-pages").querySelector(`[data-kind=${kind}]`);
      section.append(row);
      section.hidden = false;
    }
  }

  if (workers) keepStoredPagesFresh();
  if (storedAt && byId("stored-pages")) {
    listStoredPages();
  } else if (storedAt) {
    showAge();
    if (!byId("tracker")) makeReadOnly();
  }
}
