// What every page shares: menus, reminders on tap, Copy buttons, and telling the player when a request fails.

// A redrawn page must not overwrite what is being typed. A focused button must still get its new command.
document.addEventListener("htmx:beforeSwap", () => {
  Idiomorph.defaults.ignoreActiveValue = document.activeElement.matches(":read-write");
});
addEventListener("popstate", () => byId("reminder").close());

const byId = (id) => document.getElementById(id);
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

// A browser may have its storage switched off.
function storageKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// Does what requestSubmit does, which Safari lacks before version 16.
function submitForm(form) {
  if (form.reportValidity() && form.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true }))) form.submit();
}

// Chrome before version 119 asks only if returnValue is set.
function askBeforeLeaving(event) {
  event.preventDefault();
  event.returnValue = true;
}

function announce(text) {
  byId("announcer").textContent = text;
}

// Resolves to whether the player wants to try again. A returning connection counts as yes.
function offerRetry(cause, giveUpLabel = "Dismiss") {
  byId("offline-cause").textContent = cause;
  byId("give-up").textContent = giveUpLabel;
  byId("offline").hidden = false;
  return new Promise((resolve) => {
    const answer = (isRetry) => () => {
      byId("offline").hidden = true;
      window.ononline = null;
      resolve(isRetry);
    };
    byId("retry").onclick = window.ononline = answer(true);
    byId("give-up").onclick = answer(false);
  });
}

function causeOf(status) {
  if (!status) return "Firestep cannot be reached. Check your connection.";
  if (status === 403 || status === 404) return "This browser can no longer do that. Reload the page to see why.";
  if (status === 429) return "Your network has reached its hourly limit for this. Try again later.";
  if (status === 503) return "The server cannot save just now. Tell whoever runs it.";
  return `The server failed (error ${status}).`;
}

// The builder retries its own requests, in order.
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, async ({ detail: { elt, target, xhr, requestConfig } }) => {
    if (elt.id === "builder") return;
    byId("reminder").close();
    if (!(await offerRetry(causeOf(xhr.status)))) return;
    htmx.ajax(requestConfig.verb, requestConfig.path, { source: elt, target });
  });
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "reminder-body") return;
  if (!byId("reminder").open) byId("reminder").showModal();
  target.scrollTop = 0;
  target.focus();
});

document.addEventListener("click", async (event) => {
  const { target } = event;
  // The second tap of a double tap would land on whatever the first one put there.
  const isSecondTap = event.detail > 1 && target.closest("button, .builder a") && !target.closest("[data-repeat]");
  if (isSecondTap) return event.preventDefault();

  const term = target.closest("a.term");
  if (term && isPlainClick(event)) {
    event.preventDefault();
    htmx.ajax("GET", term.href, { source: "#reminder-body", target: "#reminder-body" }).catch(() => {});
  } else if (target === byId("reminder")) {
    target.close();
  } else if (target.dataset.copy) {
    const field = byId(target.dataset.copy);
    field.select();
    // The clipboard API exists only on HTTPS and localhost, and a club's network is neither.
    await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).catch(() => document.execCommand("copy"));
    target.textContent = "Copied";
    announce("Copied");
    setTimeout(() => (target.textContent = "Copy"), 2000);
  }
});

// An open menu closes on Escape, on a tap outside it, and when one of its links is followed.
const openMenus = () => document.querySelectorAll(".dropdown[open]");
document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target) && !target.closest("a");
});
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-submits-on-change]")) submitForm(target.form);
});

// Files dropped anywhere on a page that takes some go to its file field. A form for one file is then sent.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const field = document.querySelector("[data-takes-drops]");
    if (!field || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    field.form.classList.toggle("is-dropping", type === "dragover");
    if (type !== "drop") return;
    const files = new DataTransfer();
    const all = field.multiple ? [...field.files, ...event.dataTransfer.files] : [event.dataTransfer.files[0]];
    for (const file of all) files.items.add(file);
    field.files = files.files;
    if (!field.multiple) submitForm(field.form);
  });
}
