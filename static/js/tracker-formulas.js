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

// Fills in the advice that stands in for the server's. Each part names the side whose formulas it uses.
function renderOfflineAdvice(formulasBySide, values) {
  for (const part of document.querySelectorAll("[data-formulas]")) {
    const figure = (name) => evaluate(formulasBySide[part.dataset.formulas][name], values);
    for (const element of part.querySelectorAll("[data-if]")) element.hidden = !figure(element.dataset.if);
    for (const element of part.querySelectorAll("[data-unless]")) element.hidden = Boolean(figure(element.dataset.unless));
    for (const element of part.querySelectorAll("[data-figure]")) {
      const number = figure(element.dataset.figure);
      element.textContent = "signed" in element.dataset ? `${number < 0 ? "−" : "+"}${Math.abs(number)}` : number;
    }
    for (const button of part.querySelectorAll("[data-changes]")) button.value = `turn-${values.turn} ${button.dataset.changes}`;
  }
}
