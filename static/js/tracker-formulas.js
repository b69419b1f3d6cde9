// Works out a formula of battles/advice/formulas.py from a game's counters.
function evaluate(formula, values) {
  if (typeof formula === "number") return formula;
  if (typeof formula === "string") return values[formula];
  const [operation, ...rest] = formula;
  const terms = rest.map((each) => evaluate(each, values));
  if (operation === "sum") return terms.reduce((sum, term) => sum + term, 0);
  if (operation === "product") return terms.reduce((product, term) => product * term, 1);
  if (operation === "min") return Math.min(...terms);
  return Number(terms[0] < terms[1]);
}

function fillAdvice(part, formulas, counters) {
  const figure = (name) => evaluate(formulas[name], counters);
  for (const element of part.querySelectorAll("[data-if]")) element.hidden = !figure(element.dataset.if);
  for (const element of part.querySelectorAll("[data-unless]")) element.hidden = Boolean(figure(element.dataset.unless));
  for (const element of part.querySelectorAll("[data-figure]")) {
    const number = figure(element.dataset.figure);
    element.textContent = "signed" in element.dataset ? `${number < 0 ? "−" : "+"}${Math.abs(number)}` : number;
  }
  for (const button of part.querySelectorAll("[data-changes]")) button.value = `turn-${counters.turn} ${button.dataset.changes}`;
}

// Fills in the advice that stands in for the server's. `closings` has the counters as each Turn ended.
function renderOfflineAdvice(formulas, { values, closings }, isOver) {
  for (const part of document.querySelectorAll("[data-check-of]")) {
    // As morale_of in battles/advice/morale.py: the oldest check that was missed, or else this Turn's.
    const side = part.dataset.checkOf;
    const check = formulas.checks[side];
    const lastTaken = [...closings, values].findLastIndex((counters) => counters[`${side}.morale`]);
    const missed = closings.slice(Math.max(lastTaken, 0)).find((counters) => evaluate(check.is_waiting, counters));
    const isWaiting = isOver && !missed ? 0 : check.is_waiting;
    fillAdvice(part, { ...check, turn: "turn", is_missed: missed ? 1 : 0, is_waiting: isWaiting }, missed ?? values);
  }
  const initiative = byId("offline-initiative");
  initiative.hidden = !closings.length;
  if (closings.length) fillAdvice(initiative, formulas.initiative, closings.at(-1));
}
