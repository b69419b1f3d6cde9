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
    refresh(true);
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

  function makeReadOnly() {
    const banner = byId("stored-copy").content.firstElementChild;
    banner.querySelector("time").textContent = ageOf(storedAt);
    // On a phone, an open panel covers the rest of the page.
    (document.querySelector(".builder.is-open .panel-body") ?? byId("main")).prepend(banner);
    for (const control of byId("main").querySelectorAll("button, input, select, textarea")) control.disabled = true;
    // Of the builder's panels, only a model's details are stored. Each is a page, so its link is followed plainly.
    for (const link of document.querySelectorAll(".builder a[href^='?']")) {
      if (/^\?(model=\d+(&tab=Details)?)?$/.test(link.getAttribute("href"))) {
        link.addEventListener("click", (event) => event.stopPropagation());
      } else {
        link.removeAttribute("href");
        link.setAttribute("aria-disabled", "true");
      }
    }
  }

  async function listStoredPages(list) {
    const [name] = await caches.keys();
    const cache = await caches.open(name);
    const kinds = { w: "Warband", s: "Share page", play: "Game" };
    for (const { url } of await cache.keys()) {
      const kind = kinds[url.slice(location.origin.length).match(/^\/(\w+)\/[-\w]+$/)?.[1]];
      if (!kind) continue;
      const text = await (await cache.match(url, { ignoreVary: true })).text();
      const title = new DOMParser().parseFromString(text.match(/<title>.*?<\/title>/s)[0], "text/html").title;
      const link = Object.assign(document.createElement("a"), { href: url, textContent: title.replace(/ · Firestep$/, "") });
      const age = ageOf(text.match(/data-stored-at="(\d+)"/)[1]);
      list.appendChild(document.createElement("li")).append(link, ` · ${kind}, stored ${age}`);
    }
  }

  function storageKeys() {
    try {
      return Object.keys(localStorage);
    } catch {
      return [];
    }
  }

  // `data-discards` gives the prefixes of the keys in local storage that the action leaves with nowhere to go.
  document.addEventListener("submit", (event) => {
    const prefixes = (event.submitter?.dataset.discards ?? event.target.dataset.discards)?.split(" ") ?? [];
    const keys = storageKeys().filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
    const unsent = keys.find((key) => /^(edits|taps):/.test(key));
    if (unsent && !confirm("This browser has changes that are not sent yet. Discard them? Cancel opens their page, which sends them.")) {
      event.preventDefault();
      return location.assign(unsent.split(":")[1]);
    }
    for (const key of keys) localStorage.removeItem(key);
  });

  if (!storedAt) {
    if (workers) keepStoredPagesFresh();
  } else if (byId("stored-pages")) {
    listStoredPages(byId("stored-pages"));
  } else if (!location.pathname.startsWith("/play/")) {
    makeReadOnly();
  }
}
