// The tracker's page holds every keyword's reminder, so one opens with no connection. This listens in the capturing
// phase, before site.js would ask the server.
document.addEventListener(
  "click",
  (event) => {
    const url = event.target.closest("a.term")?.getAttribute("href");
    const reminder = [...document.querySelectorAll("template[data-term]")].find(({ dataset }) => dataset.term === url);
    if (!reminder || !isPlainClick(event)) return;
    event.preventDefault();
    event.stopPropagation();
    byId("reminder-body").replaceChildren(reminder.content.cloneNode(true));
    if (!byId("reminder").open) byId("reminder").showModal();
    byId("reminder-body").focus();
  },
  { capture: true },
);
