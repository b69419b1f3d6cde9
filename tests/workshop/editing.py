"""A pack that is edited through the form classes, without a database."""

from armoury.packs.assemble import assemble
from armoury.packs.read import read_files
from armoury.packs.references import check_references
from tests.helpers import CURRENT, PACKS, REGISTRY
from workshop.draft import Draft, empty_layer
from workshop.forms import form_for


def as_sent(form):
    """What a browser sends for a form that nobody has touched."""
    values = {field.name: field.value() for field in form}
    return {
        name: value if isinstance(value, list) else str(value)
        for name, value in values.items()
        if value is not None and value is not False
    }


class Bench:
    def __init__(self, ruleset=CURRENT, files=None):
        self.base = next(pack for pack in PACKS if pack.header.key == ruleset)
        self.files = files or empty_layer("Club rules", self.base.header)
        self._edition = (self.files, None if files else REGISTRY.edition(ruleset))

    @property
    def edition(self):
        if self._edition[0] != self.files or not self._edition[1]:
            self._edition = (self.files, assemble([self.base, read_files(self.files, is_added=True)]))
        return self._edition[1]

    def check(self):
        check_references(self.edition)

    def draft(self):
        return Draft(self.files, self.edition, self.base)

    def open(self, kind, **query):
        """The form's page. Call it with the fields that are changed to save it."""
        form_class, shown = form_for(kind, query), self.draft()
        sent = as_sent(form_class(shown, None, query))

        def save(**fields):
            data = sent | {name.replace("_", "-"): value for name, value in fields.items()}
            form, draft = form_class(shown, data, query), self.draft()
            assert form.is_valid(), form.errors
            form.change(draft)
            self.files = draft.files

        save.sent = sent
        return save

    def entry(self, name, list_key="new-antioch"):
        return next((each for each in self.edition.lists[list_key].entries if each.name == name), None)

    def line(self, name, list_key="new-antioch"):
        return next((each for each in self.edition.lists[list_key].armoury if each.item == name), None)
