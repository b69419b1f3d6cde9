// A tap shows at once, and waits in this browser's storage until the server has it. Each has a key, so one that is
// sent twice counts once. What is on screen is the server's last state, with the waiting taps replayed on it.
// That state is stored too, since a page that is reloaded with no connection may be an older one.
{
  const BATCH = 100;
  const POLL_MS = 2000;
  const GAMES_REMEMBERED = 5;
  const TIMEOUT_MS = 8000;
  const form = byId("tracker");
  const storageKey = `taps:${location.pathname}`;
  const stateKey = `game:${location.pathname}`;
  const formulas = JSON.parse(byId("formulas").textContent);
  let server = JSON.parse(byId("state").textContent);
  // The keys of the taps that were made on this page.
  const tappedHere = new Set();
  // Only what storage would not take: a browser may have it switched off, or full.
  let unstored = [];
  let isSending = false;
  // The link or button that is to leave this page, once the server has every tap.
  let exit = null;
  let isLeaving = false;
  let trouble = "";
  // The server no longer lets this browser into the game, so asking again and again would be in vain.
  let isShutOut = false;

  function stored(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  // Storage is read afresh each time, since another tab on this game shares it.
  const waiting = () => [...new Map([...(stored(storageKey) ?? []), ...unstored].map((tap) => [tap.key, tap])).values()];

  function keep(taps) {
    try {
      if (taps.length) localStorage.setItem(storageKey, JSON.stringify(taps));
      else localStorage.removeItem(storageKey);
      unstored = [];
    } catch {
      unstored = taps;
    }
  }

  // Only the latest games are remembered, so that their states never crowd out a tap.
  function remember(state) {
    try {
      const others = Object.keys(localStorage).filter((key) => key.startsWith("game:") && key !== stateKey);
      others.sort((one, other) => stored(other)?.read_at - stored(one)?.read_at);
      for (const key of [stateKey, ...others.slice(GAMES_REMEMBERED - 1)]) localStorage.removeItem(key);
      if (state) localStorage.setItem(stateKey, JSON.stringify({ ...state, refusal: "" }));
    } catch {
      // The server has this state, and the page will ask for it again.
    }
  }

  function adopt({ advice, recount, ...state }) {
    for (const [name, html] of Object.entries({ ...advice, recount })) {
      Idiomorph.morph(byId(`advice-${name}`), html, { morphStyle: "innerHTML" });
    }
    server = state;
  }

  // As stage_of in battles/advice/score.py.
  function stageOf(values) {
    if (!server.last || values.turn <= server.last) return "regular";
    return values.turn > server.last + 1 || ["plays-on", ...server.cleared].some((name) => values[name]) ? "extra" : "over";
  }

  function troubleText(count, values) {
    if (!count) return server.is_live && !isShutOut ? `${trouble} The other phone’s taps cannot be seen.` : trouble;
    const ending = values.result && values.result !== server.values.result ? ", with the end of the game" : "";
    return `${trouble} ${count} ${count === 1 ? "tap is" : "taps are"} kept${ending}.`;
  }

  function render() {
    const game = replayTaps(server, waiting(), formulas.turn_end);
    const { values, history } = game;
    for (const element of form.querySelectorAll("[data-shows]")) {
      const name = element.dataset.shows;
      if (element.matches("button")) {
        element.ariaPressed = Boolean(values[name]);
        // This may arrive after the other phone has ended the Turn, and must not count in the next.
        element.value = `turn-${values.turn} ${name}:${1 - values[name]}`;
      } else if (element.matches("select")) {
        if (element.value !== `${name}:${values[name]}`) element.value = `${name}:${values[name]}`;
      } else {
        element.textContent = element.dataset.value = values[name];
      }
    }
    form.dataset.stage = stageOf(values);
    byId("heading").textContent = server.headings[form.dataset.stage].replace("{turn}", values.turn).replace("{last}", server.last);
    // These name what this page shows, so that they cannot act on what another device has done since.
    byId("end-turn").value = `end-turn ${values.turn}`;
    const own = history.filter((step) => step.is_own);
    const toUndo = own.filter(({ key }) => tappedHere.has(key)).at(-1) ?? own.at(-1);
    byId("undo").value = `undo ${toUndo?.key}`;
    byId("undo").disabled = !toUndo;
    for (const button of form.querySelectorAll("[data-result]")) button.ariaPressed = Number(button.dataset.result) === values.result;
    renderOfflineAdvice(formulas, game, form.dataset.stage === "over");
    for (const question of form.querySelectorAll(".advice .answers")) {
      const isAnswered = [...question.children].some(({ value }) => history.some(({ command }) => command === value));
      question.classList.toggle("is-answered", isAnswered);
    }
    const count = waiting().length;
    const isBehind = Boolean(trouble && count);
    const text = trouble ? troubleText(count, values) : (server.refusal ?? "");
    if (byId("link-state").textContent !== text) byId("link-state").textContent = text;
    byId("discard-taps").hidden = !(isShutOut && count);
    byId("offline-prompt").hidden = Boolean(values.result);
    form.classList.toggle("is-behind", isBehind);
    form.classList.toggle("is-another-turn", values.turn !== server.values.turn);
    form.ariaBusy = Boolean(exit) || (count > 0 && !isBehind);
  }

  // With no taps to send, this only asks whether the game has changed.
  function request(taps) {
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), TIMEOUT_MS);
    const options = { headers: { Accept: "application/json" }, signal: timeout.signal };
    if (!taps.length) return fetch(`${form.dataset.changesUrl}?${new URLSearchParams({ seen: server.version })}`, options);
    const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
    for (const { key, command } of taps) {
      body.append("key", key);
      body.append("do", command);
    }
    return fetch(form.action, { ...options, method: "POST", body });
  }

  async function send() {
    const taps = waiting().slice(0, BATCH);
    if (isSending) return;
    isSending = true;
    let status = 0;
    try {
      const response = await request(taps);
      if (!response.ok) throw new Error((status = response.status));
      if (response.status !== 204) {
        const state = await response.json();
        adopt(state);
        remember(state);
        keep(waiting().filter(({ key }) => !taps.some((sent) => sent.key === key)));
      }
      trouble = "";
    } catch {
      trouble = status ? causeOf(status) : "No connection.";
    }
    isShutOut = status === 404;
    if (isShutOut) {
      trouble = "This browser can no longer open this game. A new link would let it back in.";
      remember(null);
    }
    isSending = false;
    render();
    if (!trouble && waiting().length) return send();
    if (exit) leaveBy(exit);
    exit = null;
    form.ariaBusy = false;
  }

  function leaveBy(control) {
    if (trouble && control.href) return offerEnding();
    byId("link-unchanged")?.toggleAttribute("hidden", !trouble);
    if (trouble) return;
    // The click that was held back is made again, and this time let through.
    isLeaving = true;
    control.click();
    isLeaving = false;
  }

  function offerEnding() {
    byId("result").hidden = false;
    byId("result").scrollIntoView({ block: "center" });
    byId("result").querySelector("button").focus({ preventScroll: true });
  }

  function tap(command) {
    const key = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
    tappedHere.add(key);
    keep([...waiting(), { key, command }]);
    render();
    send();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tap(event.submitter.value);
    if (event.submitter.id === "end-turn") scrollTo(0, 0);
  });
  byId("discard-taps").firstElementChild.addEventListener("click", () => (keep([]), render()));
  form.addEventListener("change", ({ target }) => target.matches("select") && tap(target.value));

  // The end page must rest on every tap, and on plain HTTP a page that is left with no connection cannot be opened again.
  // So the server has to answer first. If it cannot, the game can be ended here.
  form.addEventListener("click", (event) => {
    const control = event.target.closest("[data-leaves]");
    if (!control || isLeaving || !isPlainClick(event)) return;
    event.preventDefault();
    exit = control;
    render();
    send();
  });
  addEventListener("beforeunload", (event) => (unstored.length || (trouble && waiting().length)) && askBeforeLeaving(event));

  // The browser lets go of the screen whenever the page is hidden. It has no such lock on plain HTTP.
  const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", () => document.hidden || (stayAwake(), send()));
  addEventListener("online", send);
  addEventListener("storage", ({ key, newValue }) => key === storageKey && (newValue ? render() : send()));
  const hasReasonToAsk = () => waiting().length || (!document.hidden && (server.is_live || trouble));
  setInterval(() => !isShutOut && hasReasonToAsk() && send(), POLL_MS);
  const remembered = stored(stateKey);
  if (remembered?.read_at > server.read_at) adopt(remembered);
  stayAwake();
  render();
  send();
}
