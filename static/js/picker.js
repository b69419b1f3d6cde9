// Keeps the armoury still under the thumb. The server puts what can be taken before what is barred, and a purchase
// changes which is which. So an edit leaves the rows in the order on show, and opening a tab sorts them afresh.
{
  const ROWS = "[data-keeps-order]";

  // A row that is no longer on offer stays as a gap, so that the next one does not take its place.
  function gapFor(row) {
    const gap = row.cloneNode(true);
    delete gap.dataset.version;
    gap.classList.toggle("is-gone", gap.matches(".row"));
    return gap;
  }

  function inShownOrder(shown, fresh) {
    const freshRows = new Map([...fresh.children].map((row) => [row.id, row]));
    const kept = [...shown.children].map((row) => freshRows.get(row.id) ?? gapFor(row));
    const added = [...fresh.children].filter((row) => !kept.includes(row) && row.matches(".row"));
    return [...kept, ...added];
  }

  builder().addEventListener("htmx:beforeSwap", ({ detail }) => {
    const shown = builder().querySelector(ROWS);
    if (!shown?.querySelector(".row") || !outbox[0]?.fields) return;
    const answer = document.createElement("template");
    answer.innerHTML = detail.serverResponse;
    const fresh = answer.content.querySelector(ROWS);
    if (fresh?.closest(".panel-body").id !== shown.closest(".panel-body").id) return;
    fresh.replaceChildren(...inShownOrder(shown, fresh));
    detail.serverResponse = answer.innerHTML;

    // At the top of the list no scrolling could make up for the carried kit taking less room.
    const { offsetHeight } = byId("carried");
    const keepHeight = () => byId("carried")?.style.setProperty("min-height", `${offsetHeight}px`);
    document.addEventListener("answered", keepHeight, { once: true });
  });

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#model-more")) byId("model-menu")?.removeAttribute("open");
  });
}
