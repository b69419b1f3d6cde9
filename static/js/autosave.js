// A field of a `data-autosave` form saves itself: a list when it changes, and text after a pause in the typing, when
// it loses focus and when the page is hidden. The server makes one step of history out of one visit to a field.
{
  const PAUSE_MS = 700;
  const isText = (field) => field.matches("[data-autosave] :read-write");
  // The visit to the field that has focus.
  let visit;
  let timer;
  // The last visit to each field that no answer has refreshed since, and whose text may therefore be out of date.
  const lastVisits = new Map();

  function begin(field) {
    saveText();
    // While a field has focus, answers do not change its text. So its saves name the revision that the text came
    // from, and not whichever the rest of the page has reached.
    const others = fieldsOf(field.form).filter(([name]) => name !== field.name);
    const last = lastVisits.get(field);
    // Going back to a text that is held back carries on with it, so that there is still one clash to answer.
    const key = last?.isHeld ? last.key : String(nextTap());
    visit = { field, others, seen: last?.seen ?? seenNow(), key, isHeld: last?.isHeld, sent: field.value };
    lastVisits.set(field, visit);
  }

  function saveText() {
    clearTimeout(timer);
    document.body.classList.remove("is-typing");
    if (!visit || visit.field.value === visit.sent) return;
    const { field, others, seen, key } = visit;
    visit.sent = field.value;
    // A save that is still waiting has nothing that this one lacks.
    if (outbox.length > 1 && outbox.at(-1).typing === key) outbox.pop();
    const fields = [...others, [field.name, field.value], ["typing", key], ["tap", nextTap()]];
    sendEdit({ seen, fields, source: field.id, typing: key, value: field.value });
  }

  function saveBeforeLeaving() {
    saveText();
    // Text that overtook a waiting Undo would be the step that it takes back.
    const undo = outbox.findIndex(({ button }) => button?.matches("#undo, #redo"));
    outbox.slice(0, undo < 0 ? undefined : undo).filter(({ typing }) => typing).forEach(sendAtOnce);
  }

  document.addEventListener("focusin", ({ target }) => isText(target) && visit?.field !== target && begin(target));

  document.addEventListener("input", ({ target }) => {
    if (!isText(target)) return;
    if (visit?.field !== target) {
      begin(target);
      visit.sent = target.defaultValue;
    }
    clearTimeout(timer);
    document.body.classList.add("is-typing");
    // A number that is half typed is no mistake yet. If it is left that way, the server says what is wrong.
    if (target.validity.valid) timer = setTimeout(saveText, PAUSE_MS);
  });

  document.addEventListener("focusout", ({ target }) => {
    if (target !== visit?.field) return;
    saveText();
    // A field keeps the focus while its window is in the background.
    if (document.activeElement !== target) visit = undefined;
  });

  document.addEventListener("change", ({ target }) => target.matches("[data-autosave] select") && submitForm(target.form));

  document.addEventListener("submit", (event) => {
    if (event.target !== visit?.field.form) return;
    event.preventDefault();
    saveText();
    // Enter in a name puts a phone's keyboard away.
    if (isPhone.matches && visit.field.enterKeyHint) visit.field.blur();
  }, { capture: true });

  document.addEventListener("answered", ({ detail: { request } }) => {
    lastVisits.clear();
    if (!visit) return;
    lastVisits.set(visit.field, visit);
    if (request.typing === visit.key) visit.isHeld = request.status === 409;
  });

  // An answer from before a save that is still waiting has put the old value back in its field.
  document.addEventListener("answered", () => {
    for (const { source, value } of outbox) {
      if (value !== undefined && byId(source) && byId(source) !== visit?.field) byId(source).value = value;
    }
  });

  // The panel may be about to close, and a button does not take the focus on every browser.
  document.addEventListener("acting", saveText);
  document.addEventListener("leaving", saveBeforeLeaving);
  document.addEventListener("visibilitychange", () => document.hidden && saveBeforeLeaving());
  addEventListener("pagehide", saveBeforeLeaving);
}
