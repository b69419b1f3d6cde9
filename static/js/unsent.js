// Signing out or deleting leaves unsent edits and taps with nowhere to go, so the player is asked first. They are
// discarded only once the next page says that the action has succeeded.
{
  const QUESTION = "This browser has changes that are not sent yet. Discard them? Cancel opens their page, which sends them.";
  const TO_DISCARD = "to-discard";

  // `data-discards` gives the prefixes of the keys in local storage that the action concerns.
  document.addEventListener("submit", (event) => {
    const prefixes = (event.submitter?.dataset.discards ?? event.target.dataset.discards)?.split(" ") ?? [];
    const keys = storageKeys().filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
    const unsent = keys.find((key) => /^(edits|taps):/.test(key));
    if (unsent && !confirm(QUESTION)) {
      event.preventDefault();
      location.assign(unsent.split(":")[1]);
    } else if (keys.length) {
      sessionStorage.setItem(TO_DISCARD, JSON.stringify(keys));
    }
  });

  try {
    const keys = JSON.parse(sessionStorage.getItem(TO_DISCARD)) ?? [];
    sessionStorage.removeItem(TO_DISCARD);
    if (document.querySelector(".banner.discards-unsent")) for (const key of keys) localStorage.removeItem(key);
  } catch {
    // With storage switched off, there is nothing to discard.
  }
}
