// A chosen picture is uploaded at once, apart from the outbox, so that other edits need not wait for it and its bytes
// are never put in local storage. The server answers with a short command, which is sent like any other edit.

{
  // The id of the form of each upload that has not finished. They go one at a time, in order.
  const waiting = [];
  let lastUpload = Promise.resolve();

  function showWaiting() {
    for (const form of document.querySelectorAll("form.picture")) {
      const isWaiting = waiting.includes(form.id) || outbox.some(({ source }) => source === form.id);
      form.classList.toggle("is-waiting", isWaiting);
    }
    document.body.classList.toggle("is-uploading", waiting.length > 0);
  }

  function refuse(source, cause) {
    const alert = Object.assign(document.createElement("div"), { className: "alert refusal", tabIndex: -1 });
    const dismiss = Object.assign(document.createElement("a"), { className: "button", href: "?", textContent: "OK" });
    alert.setAttribute("role", "alert");
    alert.dataset.source = source;
    dismiss.dataset.dismiss = "";
    alert.append(Object.assign(document.createElement("p"), { textContent: cause }), dismiss);
    byId("refusals").append(alert);
  }

  // Resolves to the server's answer, which has either a command to `do` or an `error`.
  async function upload(url, body) {
    const response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } }).catch(() => {});
    const answer = await response?.json().catch(() => {});
    return answer ?? { error: `The picture was not saved. ${response?.status === 413 ? "It is too large." : causeOf(response?.status)}` };
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("form.picture [type=file]") || !target.files.length) return;
    const { id: source, action, dataset } = target.form;
    const [body, seen, { size }] = [new FormData(target.form), seenNow(), target.files[0]];
    // An answer may leave this form as it was, and the shared form always has the latest token.
    body.set("csrfmiddlewaretoken", byId("edit").elements.csrfmiddlewaretoken.value);
    // Choosing the same file again must count as a change.
    target.value = "";
    if (size > dataset.mostMb * 1024 * 1024) return refuse(source, `That picture is larger than the limit of ${dataset.mostMb} MB.`);
    waiting.push(source);
    showWaiting();
    announce("Uploading the picture");
    lastUpload = lastUpload.then(async () => {
      const answer = await upload(action, body);
      waiting.shift();
      if (answer.error) refuse(source, answer.error);
      else sendEdit({ seen, fields: [["do", answer.do], ["tap", nextTap()]], source });
      showWaiting();
    });
  });

  document.addEventListener("answered", showWaiting);
  document.addEventListener("drained", showWaiting);
  addEventListener("beforeunload", (event) => waiting.length && askBeforeLeaving(event));
}
