// The URL follows the search field, so that Back, Reload and a copied link all keep the query.
document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  if (elt.name !== "q") return;
  const query = elt.value ? `?${new URLSearchParams({ q: elt.value })}` : "";
  history.replaceState(null, "", location.pathname + query);
});
