// The builder is plain links and forms. This sends them through htmx, one at a time and in order, and morphs
// the answer into the page, which keeps focus and scroll. A request that fails holds up those behind it.
{
  const builder = () => byId("builder");
  // Lets the server tell this tab's own quick taps from changes made elsewhere.
  const windowId = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const isPhone = matchMedia("(max-width: 899px)");
  const queue = [];
  let status;
  let taps = 0;
  let searchTimer;
  let hasUnsentText = false;

  function send(verb, url, { values, button, isAutosave } = {}) {
    queue.push({ verb, url, values, button, isAutosave });
    if (queue.length === 1) drain();
  }

  async function drain() {
    byId("main").ariaBusy = true;
    while (queue.length) {
      const { verb, url, values } = queue[0];
      const before = { ...builder().dataset, focus: document.activeElement };
      document.body.classList.toggle("is-saving", verb === "POST");
      status = 0;
      const options = { source: builder(), target: builder(), swap: "morph", headers: { "Firestep-Window": windowId } };
      await htmx.ajax(verb, url, { ...options, values }).catch(() => {});
      if ([200, 409, 422].includes(status)) {
        queue.shift();
        settle(before);
        // What was tapped behind a held-back edit was aimed at the same stale page.
        if (status === 409) queue.length = 0;
      } else {
        const isEdit = queue.some((request) => request.verb === "POST");
        const cause = causeOf(status) + (isEdit ? " Your last change is not saved yet." : "");
        if (!(await offerRetry(cause, isEdit ? "Discard it" : "Dismiss"))) queue.length = 0;
      }
    }
    document.body.classList.remove("is-saving");
    byId("main").ariaBusy = false;
  }

  function settle(before) {
    const { query, title, say } = builder().dataset;
    document.title = title;
    if (say) announce(say);
    // Opening a panel adds one step to the history, so that a phone's Back button closes it.
    const address = location.pathname + (query && `?${query}`);
    if (query && !before.query && !location.search) history.pushState("panel", "", address);
    else history.replaceState(history.state, "", address);

    coverRoster();
    const [was, now] = [before.query, query].map((text) => text.split("&")[0]);
    if (byId("alert")) {
      byId("alert").querySelector("button, a").focus();
    } else if (was && !now) {
      (byId(was.replace("model=", "open-")) ?? byId("main")).focus({ preventScroll: !was.startsWith("model") });
    } else if (was !== now || !before.focus.isConnected || before.focus.disabled) {
      byId(now ? "panel" : "main").focus({ preventScroll: true });
    }
  }

  // On a phone an open panel hides the roster, from the keyboard and screen readers too.
  function coverRoster() {
    const isCovered = isPhone.matches && Boolean(builder().dataset.query);
    for (const part of document.querySelectorAll(".masthead, #builder-head, #roster, .colophon")) part.inert = isCovered;
  }

  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.elt.id === "builder") status = detail.xhr.status;
  });

  // An answer from before a queued autosave would put old values back in its fields.
  builder().addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (status === 200 && queue.slice(1).some(({ isAutosave }) => isAutosave)) detail.shouldSwap = false;
  });

  // Rows above the tapped one may grow or shrink. Scrolling makes up for that, so it stays under the thumb.
  builder().addEventListener("htmx:beforeSwap", () => {
    const button = queue[0]?.button;
    const list = button?.closest(".panel-body");
    if (!list) return;
    const top = button.getBoundingClientRect().top;
    requestAnimationFrame(() => list.contains(button) && list.scrollBy(0, button.getBoundingClientRect().top - top));
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest(".builder a[href]");
    if (!link || event.defaultPrevented || !isPlainClick(event)) return;
    if (link.getAttribute("href").startsWith("?")) {
      event.preventDefault();
      clearTimeout(searchTimer);
      send("GET", link.href);
    } else if (queue.length && byId("offline").hidden) {
      // Print and Share must show the edit that is still on its way.
      event.preventDefault();
      const wait = setInterval(() => queue.length || (clearInterval(wait), location.assign(link.href)), 30);
    }
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.closest(".builder") || form.matches("[data-plain]")) return;
    event.preventDefault();
    const values = new FormData(form, event.submitter);
    // The server applies identical requests from one page once. Taps on these buttons must each count.
    if (event.submitter?.matches("[data-repeat]")) values.append("tap", ++taps);
    const isAutosave = form.matches("[data-autosave]");
    if (isAutosave) hasUnsentText = false;
    if (form.method === "post") send("POST", form.action, { values, button: event.submitter, isAutosave });
    else send("GET", `${location.pathname}?${new URLSearchParams(values)}`);
    // Enter in a name puts a phone's keyboard away.
    if (isPhone.matches && document.activeElement.enterKeyHint) document.activeElement.blur();
  });

  document.addEventListener("change", ({ target }) => {
    const form = target.closest("[data-autosave]");
    if (!form) return;
    form.requestSubmit();
    // The server says what is wrong with a bad value, which must not hold up the form's other fields.
    if (!target.validity.valid) target.value = target.defaultValue;
  });

  document.addEventListener("input", ({ target }) => {
    if (target.closest("[data-autosave]")) hasUnsentText = true;
    if (target.id !== "q") return;
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => target.isConnected && target.form.requestSubmit(), 150);
  });

  // Typing that ends where it began fires no change.
  document.addEventListener("focusout", () => (hasUnsentText = false));

  document.addEventListener("keydown", (event) => {
    if (byId("reminder").open) return;
    const isTyping = event.target.matches("input, textarea, select");
    if (event.key === "Escape" && builder().dataset.query) {
      event.target.blur();
      send("GET", location.pathname);
    } else if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !isTyping) {
      event.preventDefault();
      byId(event.shiftKey ? "redo" : "undo").click();
    }
  });

  addEventListener("popstate", () => {
    if (location.hash) return;
    const { href } = location;
    document.activeElement.blur();
    send("GET", href);
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnsentText || queue.some(({ verb }) => verb === "POST")) event.preventDefault();
  });
  isPhone.addEventListener("change", coverRoster);
  coverRoster();
}
