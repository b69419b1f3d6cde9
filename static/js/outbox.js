// The builder's requests go through htmx one at a time and in order, and each answer is morphed into the page, which
// keeps focus and scroll. A request that fails holds up those behind it. An edit stays in this browser's storage
// until the server has answered, and the next visit sends what is left. The server applies a repeated edit once.

const builder = () => byId("builder");
// A request either opens a `url`, or is an edit: `fields` as pairs, the revision `seen`, and the `window` that made it.
const outbox = [];
// Lets the server tell this tab's own quick taps from changes made elsewhere.
const windowId = crypto.getRandomValues(new Uint32Array(3)).join("-");
const seenNow = () => new URL(byId("edit").action).searchParams.get("seen");
// An edit leaves open whichever panel is open when it is sent.
const urlOf = ({ url, seen }) => url ?? `${location.pathname}?${builder().dataset.query}&seen=${seen}`;
const unsentEdits = () => outbox.filter(({ fields }) => fields);
// The server leaves out of its answer the parts that the page already shows. Proxies limit the size of a header.
const shownVersions = () => [...builder().querySelectorAll("[data-version]")].slice(0, 150).map((part) => part.dataset.version).join(" ");

function send(request) {
  outbox.push({ window: windowId, ...request });
  storeUnsent();
  if (outbox.length === 1) drainOutbox();
}

async function drainOutbox() {
  byId("main").ariaBusy = true;
  while (outbox.length) {
    const request = outbox[0];
    const before = { ...builder().dataset, focus: document.activeElement };
    document.body.classList.toggle("is-saving", unsentEdits().length > 0);
    const headers = { "Firestep-Window": request.window, "Firestep-Shown": shownVersions() };
    const options = { source: builder(), target: builder(), swap: "morph", headers };
    request.status = 0;
    await htmx.ajax(request.fields ? "POST" : "GET", urlOf(request), { ...options, values: bodyOf(request) }).catch(() => {});
    if ([200, 409, 422].includes(request.status)) {
      outbox.shift();
      document.dispatchEvent(new CustomEvent("answered", { detail: { request, before } }));
    } else if (!(await askToRetry(request.status))) {
      outbox.length = 0;
    }
    storeUnsent();
  }
  document.body.classList.remove("is-saving");
  byId("main").ariaBusy = false;
  document.dispatchEvent(new Event("drained"));
}

function bodyOf({ fields }) {
  const body = new FormData();
  if (fields) body.append("csrfmiddlewaretoken", byId("edit").elements.csrfmiddlewaretoken.value);
  for (const [name, value] of fields ?? []) body.append(name, value);
  return body;
}

function askToRetry(status) {
  const hasEdits = unsentEdits().length > 0;
  byId("offline").classList.toggle("has-edits", hasEdits);
  if (!hasEdits) return offerRetry(causeOf(status));
  return offerRetry(`${causeOf(status)} Your latest changes are not saved yet, but this browser keeps them.`, "Discard them");
}

// A page that is hidden may never run again, and only a keepalive request outlives it.
function sendAtOnce(request) {
  const headers = { "Firestep-Window": request.window, "HX-Request": "true" };
  fetch(urlOf(request), { method: "POST", body: new URLSearchParams(bodyOf(request)), headers, keepalive: true }).catch(() => {});
}

const storagePrefix = `edits:${location.pathname}:`;

// Storage may be switched off or full. The page then still asks before it is left with edits unsent.
function storeUnsent() {
  const edits = unsentEdits().map(({ seen, fields, window }) => ({ seen, fields, window }));
  try {
    if (edits.length) localStorage.setItem(storagePrefix + windowId, JSON.stringify(edits));
    else localStorage.removeItem(storagePrefix + windowId);
  } catch {}
}

function sendWhatWasLeft() {
  try {
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith(storagePrefix))) {
      for (const edit of JSON.parse(localStorage.getItem(key))) send(edit);
      localStorage.removeItem(key);
    }
  } catch {}
}

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.elt.id === "builder") outbox[0].status = detail.xhr.status;
});
document.addEventListener("DOMContentLoaded", sendWhatWasLeft);
addEventListener("beforeunload", (event) => {
  document.dispatchEvent(new Event("leaving"));
  if (unsentEdits().length) askBeforeLeaving(event);
});
