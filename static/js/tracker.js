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
  // Where the player is going, once the server has every tap.
  let destination = "";
  let trouble = "";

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

  // As Game.apply in battles/game.py, without what only the advice needs.
  function replay() {
    const values = { ...server.values, ...server.memory };
    const history = [...server.history];
    for (const { key, command } of waiting().filter(({ key }) => !server.keys.includes(key))) {
      const [verb, subject] = command.split(" ");
      if (verb === "undo") {
        const index = history.findLastIndex((step) => !subject || step.key === subject);
        if (index < 0) continue;
        // A counter that a later tap has changed waits for the server's answer.
        const [undone, ...later] = history.splice(index);
        for (const [name, value] of Object.entries(undone.replaced)) {
          if (!later.some((step) => name in step.replaced)) values[name] = value;
        }
        history.push(...later);
        continue;
      }
      const changes = {};
      if (verb === "end-turn" && !(subject < values.turn)) {
        for (const name of server.cleared) changes[name] = 0;
        for (const [name, formula] of Object.entries(formulas.turn_end)) changes[name] = evaluate(formula, values);
        changes.turn = values.turn + 1;
      }
      const isOfThePast = verb === "opening" || verb.match(/^turn-(\d+)$/)?.[1] < values.turn;
      for (const [, name, sign, digits] of command.matchAll(/([\w.-]+):([+-]?)(\d+)/g)) {
        if (verb === "opening" || (isOfThePast && server.cleared.includes(name))) continue;
        changes[name] = Math.max(0, Math.min((sign ? values[name] : 0) + Number(sign + digits), server.most[name]));
      }
      const changed = Object.keys(changes).filter((name) => changes[name] !== values[name]);
      const replaced = Object.fromEntries(changed.map((name) => [name, values[name]]));
      if (changed.length || isOfThePast) history.push({ key, command, replaced, is_own: true });
      Object.assign(values, changes);
    }
    return { values, history };
  }

  // As stage_of in battles/advice/score.py.
  function stageOf(values) {
    if (!server.last || values.turn <= server.last) return "regular";
    return values.turn > server.last + 1 || ["plays-on", ...server.cleared].some((name) => values[name]) ? "extra" : "over";
  }

  function troubleText(count, values) {
    if (!count) return server.is_shared ? `${trouble} The other phone’s taps cannot be seen.` : trouble;
    const ending = values.result && values.result !== server.values.result ? ", with the end of the game" : "";
    return `${trouble} ${count} ${count === 1 ? "tap is" : "taps are"} kept${ending}.`;
  }

  function render() {
    const { values, history } = replay();
    for (const element of form.querySelectorAll("[data-shows]")) {
      const name = element.dataset.shows;
      if (element.matches("button")) {
        element.ariaPressed = Boolean(values[name]);
        element.value = `${name}:${1 - values[name]}`;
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
    renderOfflineAdvice(formulas.checks, values);
    for (const question of form.querySelectorAll(".advice .answers")) {
      const isAnswered = [...question.children].some(({ value }) => history.some(({ command }) => command === value));
      question.classList.toggle("is-answered", isAnswered);
    }
    const count = waiting().length;
    const isBehind = Boolean(trouble && count);
    const text = trouble ? troubleText(count, values) : (server.refusal ?? "");
    if (byId("link-state").textContent !== text) byId("link-state").textContent = text;
    form.classList.toggle("is-behind", isBehind);
    form.classList.toggle("is-another-turn", values.turn !== server.values.turn);
    form.ariaBusy = Boolean(destination) || (count > 0 && !isBehind);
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
      if (status === 404) remember(null);
    }
    isSending = false;
    render();
    if (!trouble && waiting().length) return send();
    if (destination && trouble) offerEnding();
    else if (destination) location.assign(destination);
    destination = "";
    form.ariaBusy = false;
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
  form.addEventListener("change", ({ target }) => target.matches("select") && tap(target.value));

  // The end page must rest on every tap, so the server has to answer first. If it cannot, the game is ended here.
  form.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-leaves]");
    if (!link || !isPlainClick(event)) return;
    event.preventDefault();
    destination = link.href;
    render();
    send();
  });
  addEventListener("beforeunload", (event) => (unstored.length || (trouble && waiting().length)) && askBeforeLeaving(event));

  // The browser lets go of the screen whenever the page is hidden. It has no such lock on plain HTTP.
  const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", () => document.hidden || (stayAwake(), send()));
  addEventListener("online", send);
  addEventListener("storage", ({ key, newValue }) => key === storageKey && (newValue ? render() : send()));
  setInterval(() => (waiting().length || (!document.hidden && (server.is_shared || trouble))) && send(), POLL_MS);
  const remembered = stored(stateKey);
  if (remembered?.read_at > server.read_at) adopt(remembered);
  stayAwake();
  render();
  send();
}
