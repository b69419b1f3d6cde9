// Keeps the Print page's preview in step with its controls.
{
  const form = document.getElementById("print-form");
  const warning = document.getElementById("stale-preview");

  // The form turns off the browser's own restoring of controls. The URL holds the choices instead, so that
  // after a reload or Back the server renders the controls and the preview from the same values.
  const remember = () => {
    const choices = new URLSearchParams(new FormData(form));
    if (!form.querySelector("[name=model]:not(:checked)")) {
      // "All models" must also cover those that are recruited later.
      choices.delete("model");
      choices.delete("choosing");
    }
    history.replaceState(null, "", `?${choices}`);
  };

  const showFailure = (hasFailed) => {
    warning.hidden = !hasFailed;
    document.getElementById("preview").hidden = hasFailed;
  };

  // The server begins the PDF while the player looks at the preview. If this fails, the download only takes longer.
  const renderAhead = () => {
    const choices = new URLSearchParams(new FormData(form));
    fetch(`${form.dataset.aheadUrl}?${choices}`, { cache: "no-store" }).catch(() => {});
  };

  // The stylesheet scales the paper to the screen, and needs its height to close the gap beneath it.
  const paperSize = new ResizeObserver(([{ target: paper }]) => {
    paper.style.setProperty("--paper-height", `${paper.offsetHeight}px`);
  });
  const measurePaper = () => {
    paperSize.disconnect();
    paperSize.observe(document.querySelector("#preview .paper"));
  };

  measurePaper();
  document.addEventListener("htmx:afterSwap", measurePaper);
  renderAhead();
  form.addEventListener("htmx:afterOnLoad", renderAhead);
  form.addEventListener("htmx:beforeRequest", remember);
  form.addEventListener("htmx:afterOnLoad", (event) => showFailure(event.detail.xhr.status !== 200));
  form.addEventListener("htmx:sendError", () => showFailure(true));
  form.addEventListener("htmx:timeout", () => showFailure(true));

  // A page from the back-forward cache may have been left before its preview arrived.
  addEventListener("pageshow", (event) => {
    if (event.persisted) htmx.trigger(form, "refresh");
  });
}
