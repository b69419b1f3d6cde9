// Keeps a tournament's open page up to date.

function isInUse(part) {
  const hasTyping = [...part.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
  const hasChoice = [...part.querySelectorAll("select")].some(
    (select) => select.selectedIndex > 0 && !select.selectedOptions[0].defaultSelected,
  );
  return hasTyping || hasChoice || part.querySelector(":is(input, select):focus") !== null;
}

// The server answers 204 while the version on show is current. After a failure, the page stays as it is.
async function refresh() {
  const shown = document.getElementById("live");
  if (document.hidden || isInUse(shown)) return;
  const headers = { "Firestep-Shown": shown.dataset.version };
  const response = await fetch(location.href, { headers, cache: "no-store" }).catch(() => null);
  const text = await response?.text().catch(() => "");
  document.getElementById("stale")?.toggleAttribute("hidden", Boolean(response?.ok));
  const fresh = text && new DOMParser().parseFromString(text, "text/html").getElementById("live");
  if (!fresh || isInUse(shown)) return;
  const opened = [...shown.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
  for (const summary of fresh.querySelectorAll("summary")) summary.parentNode.open ||= opened.includes(summary.textContent);
  shown.replaceWith(fresh);
}

const seconds = document.getElementById("live")?.dataset.seconds;
if (seconds) {
  setInterval(refresh, seconds * 1000);
  // A phone comes out of a pocket just when the next round is called.
  document.addEventListener("visibilitychange", refresh);
}
