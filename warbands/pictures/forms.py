from django import forms

from warbands.forms import first_error
from warbands.pictures.decoding import PictureError, check_size


class UploadForm(forms.Form):
    picture = forms.FileField(
        error_messages={"required": "Choose a file first.", "empty": "That file is empty."}
    )
    # The model whose photo it is. Without one, it is the warband's banner.
    model = forms.IntegerField(min_value=0, required=False)

    def content(self) -> bytes:
        if not self.is_valid():
            raise PictureError(first_error(self))
        file = self.cleaned_data["picture"]
        check_size(file.size)
        return bytes(file.read())

    def command_for(self, key: str) -> str:
        model = self.cleaned_data["model"]
        return f"banner {key}" if model is None else f"photo {model} {key}"
