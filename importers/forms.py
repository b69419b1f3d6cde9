"""The forms of the Import page, and of its questions about packs. The review has its own, in review.py."""

from django import forms
from django.core import signing

from rosters.formats.backup import Backup
from rosters.formats.backup_zip import MAX_ZIP_BYTES
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError

_SALT = "rosters.backups"
# The answer that leaves out the warbands whose pack is missing.
LEAVE_OUT = "none"


class UploadForm(forms.Form):
    file = forms.Field(required=False, widget=forms.FileInput)
    # Not a CharField, which would refuse a pasted NUL before the reader could name the cause.
    text = forms.Field(required=False)

    def clean(self) -> None:
        has_file, has_text = bool(self.cleaned_data["file"]), bool(self.pasted.strip())
        if not has_file and not has_text:
            raise forms.ValidationError("choose a file, or paste one")
        if has_file and has_text:
            raise forms.ValidationError(
                "there is both a file and pasted text; import the text, or clear it and choose the file again"
            )

    @property
    def pasted(self) -> str:
        return self["text"].data or ""

    def content(self) -> bytes:
        file = self.cleaned_data["file"]
        return bytes(file.read(MAX_ZIP_BYTES + 1)) if file else self.pasted.encode(errors="replace")


class PackChoiceForm(forms.Form):
    """The import travels with the form, so nothing is stored until every question has its answer."""

    backup = forms.CharField()
    pack = forms.FileField(required=False, allow_empty_file=True)

    def clean_backup(self) -> Backup:
        try:
            return Backup.model_validate(signing.loads(self.cleaned_data["backup"], salt=_SALT))
        except signing.BadSignature:
            raise forms.ValidationError("This is not what the page held.") from None

    def answers(self) -> dict[str, str]:
        """A content hash for each name that was asked about, or "" to leave its warbands out."""
        refs = [name.removeprefix("means-") for name in self.data if name.startswith("means-")]
        given = {ref: self.data[f"means-{ref}"] for ref in refs}
        return {ref: "" if answer == LEAVE_OUT else answer for ref, answer in given.items()}


def signed(backup: Backup) -> str:
    """The value of a PackChoiceForm's `backup` field."""
    if backup.pictures:
        raise UnreadableError(
            "the backup has pictures, and lacks a pack that its warbands need; add that under Packs first"
        )
    # The roster files are not checked yet, and may be nested more deeply than pydantic will write.
    fields = backup.model_dump(exclude={"rosters"}) | {"rosters": backup.rosters}
    if len(value := signing.dumps(fields, salt=_SALT, compress=True)) > MAX_FILE_BYTES:
        raise UnreadableError("the export is too large to ask about; unpack it and import each warbands file")
    return value
