// A tap shows at once, and waits in this browser's storage until the server has it. Each has a key, so one that is
// sent twice counts once. What is on screen is the server's last state, with the waiting taps replayed on it.
{
  const BATCH = 100;
  const RETRY_MS = 3000;
  const TIMEOUT_MS = 8000;
  const form = byId("tracker");
  const storageKey = `taps:${location.pathname}`;
  let server = JSON.parse(byId("state").textContent);
  // Only what storage would not take: a browser may have it switched off, or full.
  let unstored = [];
  let isSending = false;
  // Where the player is going, once the server has every tap.
  let destination = "";
  let trouble = "";

  function stored() {
    try {
      return JSON.parse(localStorage.getItem(storageKey)) ?? [];
    } catch {
      return [];
    }
  }

  // Storage is read afresh each time, since another tab on this game shares it.
  const waiting = () => [...new Map([...stored(), ...unstored].map((tap) => [tap.key, tap])).values()];

  function keep(taps) {
    try {
      if (taps.length) localStorage.setItem(storageKey, JSON.stringify(taps));
      else localStorage.removeItem(storageKey);
      unstored = [];
    } catch {
      unstored = taps;
    }
  }

  // As Game.apply in battles/game.py, without what only the advice needs.
  function replay() {
    const values = { ...server.values };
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
        changes.turn = values.turn + 1;
      }
      const isOfThePast = verb === "opening" || verb.match(/^turn-(\d+)$/)?.[1] < values.turn;
      for (const [, name, sign, digits] of command.matchAll(/([\w.-]+):([+-]?)(\d+)/g)) {
        if (verb === "opening" || (isOfThePast && server.cleared.includes(name))) continue;
        changes[name] = Math.max(0, Math.min((sign ? values[name] : 0) + Number(sign + digits), server.most[name]));
      }
      const changed = Object.keys(changes).filter((name) => changes[name] !== values[name]);
      const replaced = Object.fromEntries(changed.map((name) => [name, values[name]]));
      if (changed.length || isOfThePast) history.push({ key, command, replaced });
      Object.assign(values, changes);
    }
    return { values, history };
  }

  // As stage_of in battles/advice/score.py.
  function stageOf(values) {
    if (!server.last || values.turn <= server.last) return "regular";
    return values.turn > server.last + 1 || ["plays-on", ...server.cleared].some((name) => values[name]) ? "extra" : "over";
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
    byId("undo").value = `undo ${history.at(-1)?.key}`;
    byId("undo").disabled = !history.length;
    for (const question of form.querySelectorAll(".advice .answers")) {
      const isAnswered = [...question.children].some(({ value }) => history.some(({ command }) => command === value));
      question.classList.toggle("is-answered", isAnswered);
    }
    const count = waiting().length;
    const isBehind = Boolean(trouble && count);
    const text = isBehind ? `${trouble} ${count} ${count === 1 ? "tap is" : "taps are"} kept, and the advice waits.` : "";
    if (byId("link-state").textContent !== (text || server.refusal || "")) {
      byId("link-state").textContent = text || server.refusal || "";
    }
    form.classList.toggle("is-behind", isBehind);
    form.classList.toggle("is-another-turn", values.turn !== server.values.turn);
    form.ariaBusy = Boolean(destination) || (count > 0 && !isBehind);
  }

  async function send() {
    const taps = waiting().slice(0, BATCH);
    if (isSending) return;
    isSending = true;
    const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
    for (const { key, command } of taps) {
      body.append("key", key);
      body.append("do", command);
    }
    let status = 0;
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), TIMEOUT_MS);
    try {
      const options = { method: "POST", body, headers: { Accept: "application/json" }, signal: timeout.signal };
      const response = await fetch(form.action, options);
      if (!response.ok) throw new Error((status = response.status));
      const { advice, recount, ...state } = await response.json();
      for (const [name, html] of Object.entries({ ...advice, recount })) {
        Idiomorph.morph(byId(`advice-${name}`), html, { morphStyle: "innerHTML" });
      }
      server = state;
      keep(waiting().filter(({ key }) => !taps.some((sent) => sent.key === key)));
      trouble = "";
    } catch {
      trouble = status ? causeOf(status) : "No connection.";
    }
    isSending = false;
    render();
    if (!trouble && waiting().length) return send();
    if (destination && trouble) byId("link-state").textContent = `${trouble} The game is kept, and can end once the server answers.`;
    else if (destination) location.assign(destination);
    destination = "";
    form.ariaBusy = false;
  }

  function tap(command) {
    const key = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
    keep([...waiting(), { key, command }]);
    render();
    send();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    tap(event.submitter.value);
    if (event.submitter.id === "end-turn") scrollTo(0, 0);
  });
  form.addEventListener("change", ({ target }) => tap(target.value));

  // The result must rest on every tap, and a page that is left with no connection cannot be come back to.
  // So the server must answer first, even when no tap is waiting.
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
  setInterval(() => waiting().length && send(), RETRY_MS);
  stayAwake();
  render();
  if (waiting().length) send();
}
