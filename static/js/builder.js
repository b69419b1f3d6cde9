// The builder is plain links and forms. This hands them to the outbox, and looks after focus, scroll and the URL.

const isPhone = matchMedia("(max-width: 899px)");
let tapCount = 0;
const nextTap = () => ++tapCount;

// Safari before version 16.4 ignores a button that is passed to FormData, so the button is added here.
function fieldsOf(form, button) {
  const data = new FormData(form);
  data.delete("csrfmiddlewaretoken");
  if (button?.name && !data.getAll(button.name).includes(button.value)) data.append(button.name, button.value);
  return [...data];
}

// A refusal stays on show until it is dismissed, or its `source` (a field's id, or "button") is tried again.
function sendEdit(edit) {
  for (const refusal of byId("refusals").querySelectorAll(`[data-source="${CSS.escape(edit.source)}"]`)) refusal.remove();
  send(edit);
}

{
  // A link is not followed this soon after an alert, which the tap that left a field may itself have caused.
  const READING_MS = 1000;
  let alertedAt = -Infinity;
  let searchTimer;
  // What takes the player off the page once the outbox is empty.
  let leave;

  // A placeholder stands for a part that has not changed, and only the player opens or closes a fold.
  Object.assign(Idiomorph.defaults.callbacks, {
    beforeNodeMorphed: (_, fresh) => !fresh.hasAttribute?.("data-unchanged"),
    beforeAttributeUpdated: (name, element) => !(name === "open" && element.matches(".fold, .menu, .model-menu")),
  });

  // A part whose field the player has changed is no longer as it was sent.
  document.addEventListener("input", ({ target }) => target.closest("[data-version]")?.removeAttribute("data-version"));

  function open(url) {
    document.dispatchEvent(new Event("acting"));
    send({ url });
  }

  document.addEventListener("answered", ({ detail: { request, before } }) => {
    const { query, title, say } = builder().dataset;
    document.title = title;
    // A screen reader must not talk over what is being typed.
    if (say && !(request.typing && isTyping(document.activeElement))) announce(say);
    // Opening a panel adds one step to the history, so that a phone's Back button closes it.
    const url = location.pathname + (query && `?${query}`);
    if (query && !before.query && !location.search) history.pushState("panel", "", url);
    else history.replaceState(history.state, "", url);

    coverRoster();
    const [was, now] = [before.query, query].map((text) => text.split("&")[0]);
    if (request.status !== 200) {
      showAlert(request);
    } else if (was && !now) {
      (byId(was.replace("model=", "open-")) ?? byId("main")).focus({ preventScroll: !was.startsWith("model") });
    } else if (was !== now || (!isTyping(document.activeElement) && (!before.focus.isConnected || before.focus.disabled))) {
      byId(now ? "panel" : "main").focus({ preventScroll: true });
    }
    if (now.startsWith("model") && was !== now) revealArmoury();
  });

  const isTyping = (element) => element.matches("input, textarea, select");

  // Under a banner, a laptop's screen would end before the armoury's first rows.
  function revealArmoury() {
    const ROOM_FOR_ROWS = 120;
    const rowsTop = byId("rows")?.getBoundingClientRect().top ?? 0;
    const statusTop = byId("status").getBoundingClientRect().top;
    if (!isPhone.matches && statusTop > 0 && rowsTop + ROOM_FOR_ROWS > innerHeight) scrollBy(0, statusTop);
  }

  function showAlert({ status, source = "button" }) {
    const alert = byId(status === 409 ? "clashes" : "refusals").lastElementChild;
    if (!alert) return;
    alert.dataset.source = source;
    alertedAt = performance.now();
    leave = undefined;
    // The box takes the focus, and not a button, so that a key that is on its way answers nothing.
    if (!isTyping(document.activeElement)) Object.assign(alert, { tabIndex: -1 }).focus();
  }

  // On a phone an open panel hides the roster, from the keyboard and screen readers too.
  function coverRoster() {
    const isCovered = isPhone.matches && Boolean(builder().dataset.query);
    for (const part of document.querySelectorAll(".masthead, #builder-head, #roster, .colophon")) part.toggleAttribute("inert", isCovered);
  }

  // Rows above the tapped one may grow or shrink. Scrolling makes up for that, so it stays under the thumb.
  builder().addEventListener("htmx:beforeSwap", () => {
    const button = outbox[0]?.button;
    const list = button?.closest(".panel-body");
    if (!list) return;
    const top = button.getBoundingClientRect().top;
    requestAnimationFrame(() => list.contains(button) && list.scrollBy(0, button.getBoundingClientRect().top - top));
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (!link || event.defaultPrevented || !isPlainClick(event)) return;
    if (link.matches("[data-dismiss]")) {
      event.preventDefault();
      link.closest(".alert").remove();
      byId(builder().dataset.query ? "panel" : "main").focus({ preventScroll: true });
    } else if (link.closest(".builder") && link.getAttribute("href").startsWith("?")) {
      event.preventDefault();
      clearTimeout(searchTimer);
      open(link.href);
    } else {
      leaveOnceSaved(event, () => location.assign(link.href));
    }
  });

  // Print, Share and a variation must have the edit that is still on its way, and the player must see it if it fails.
  function leaveOnceSaved(event, action) {
    document.dispatchEvent(new Event("acting"));
    const isWaiting = outbox.length > 0 && byId("offline").hidden;
    const isUnread = performance.now() - alertedAt < READING_MS && document.querySelector(".alert");
    if (isWaiting || isUnread) event.preventDefault();
    if (isWaiting && !isUnread) leave = action;
  }

  document.addEventListener("drained", () => {
    leave?.();
    leave = undefined;
  });

  // Any tap closes the menu, apart from the one that opens it.
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#menu > summary")) byId("menu").open = false;
  });

  document.addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (form.id === "variation") return leaveOnceSaved(event, () => form.submit());
    if (event.defaultPrevented || !form.closest(".builder, .alerts") || form.matches("[data-plain]")) return;
    event.preventDefault();
    const fields = fieldsOf(form, button);
    if (form.method !== "post") return open(`${location.pathname}?${new URLSearchParams(fields)}`);
    document.dispatchEvent(new Event("acting"));
    const list = form.matches("[data-autosave]") && form.querySelector("select");
    // The server applies identical requests from one page once. These must each count.
    if (list || button?.matches("[data-repeat]")) fields.push(["tap", nextTap()]);
    form.closest(".refusal")?.remove();
    sendEdit({ seen: seenNow(), fields, button, source: list ? list.id : "button", value: list ? list.value : undefined });
  });

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "q") return;
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => target.isConnected && submitForm(target.form), 150);
  });

  document.addEventListener("keydown", (event) => {
    if (byId("reminder").open) return;
    const menu = document.querySelector("#menu[open], #model-menu[open]");
    if (event.key === "Escape" && menu) {
      menu.open = false;
      menu.firstElementChild.focus();
    } else if (event.key === "Escape" && builder().dataset.query) {
      event.target.blur();
      open(location.pathname);
    } else if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event.target)) {
      event.preventDefault();
      byId(event.shiftKey ? "redo" : "undo").click();
    }
  });

  addEventListener("popstate", () => {
    if (location.hash) return;
    const { href } = location;
    document.activeElement.blur();
    open(href);
  });
  function showWhetherSaved() {
    const isUnsaved = document.querySelector(".alert, #offline.has-edits:not([hidden])");
    document.body.classList.toggle("is-unsaved", Boolean(isUnsaved));
  }

  const alertWatcher = new MutationObserver(showWhetherSaved);
  alertWatcher.observe(byId("alert"), { childList: true, subtree: true });
  alertWatcher.observe(byId("offline"), { attributes: true });
  showWhetherSaved();
  isPhone.addEventListener("change", coverRoster);
  coverRoster();
}
