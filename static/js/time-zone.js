// Selects the browser's own time zone in the form for a new league or tournament.

const zones = document.querySelector("[data-guesses-time-zone]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === ownZone)) zones.value = ownZone;
