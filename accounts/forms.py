"""Django's own forms, in Firestep's words."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth
from django.contrib.auth.hashers import check_password
from django.contrib.auth.models import User
from django.views.decorators.debug import sensitive_variables

from accounts.models import Account, folded

NAME_TAKEN = "That name is taken."
_ADVICE = "At least 8 characters, and not a common password."
_WRONG_PASSWORD = "That is not your password."


class UsernameField(auth.UsernameField):
    def to_python(self, value: Any) -> str:
        name = super().to_python(value) or ""
        # An overlong name is refused anyway, and normalising one is slow.
        return folded(name) if len(name) <= (self.max_length or 0) else name


class EmailField(forms.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(label="E-mail address", max_length=254, **options)
        self.widget.attrs["autocomplete"] = "email"

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


def _reword(first: forms.Field, second: forms.Field, label: str) -> None:
    first.label, first.help_text = label, _ADVICE
    second.label, second.help_text = f"{label} again", ""


class SignUpForm(auth.UserCreationForm):  # type: ignore[type-arg]  # not subscriptable at run time
    email = EmailField(required=False, help_text="Optional. It is used only to reset your password.")

    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "Letters, digits and @ . + - _. Other players never see it."}
        error_messages = {
            "username": {"unique": NAME_TAKEN, "invalid": "Use only letters, digits and @ . + - _."}
        }

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        _reword(self.fields["password1"], self.fields["password2"], "Password")
        if not settings.CAN_SEND_EMAIL:
            del self.fields["email"]

    def validate_password_for_user(self, user: User, password_field_name: str = "password1") -> None:
        """A weak password is reported under the first box, beside the advice."""
        super().validate_password_for_user(user, password_field_name)  # type: ignore[misc]  # not in the stubs


class SignInForm(auth.AuthenticationForm):
    username = UsernameField(widget=forms.TextInput(attrs={"autofocus": True}))
    error_messages = auth.AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match an account."
    }

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if not Account.objects.filter(user=user).exists():
            raise self.get_invalid_login_error()


class NewPasswordForm(auth.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        _reword(self.fields["new_password1"], self.fields["new_password2"], "New password")

    def validate_password_for_user(self, user: User, password_field_name: str = "") -> None:
        super().validate_password_for_user(user, "new_password1")


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    error_messages = auth.PasswordChangeForm.error_messages | {"password_incorrect": _WRONG_PASSWORD}


class ResetForm(forms.Form):
    email = EmailField()


class ConfirmForm(forms.Form):
    """Whoever finds a browser signed in must not be able to take the account, or destroy it."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    @sensitive_variables()
    def clean_password(self) -> None:
        # Not `user.check_password`, which may store a stronger hash, and so sign this browser out.
        if not check_password(self.cleaned_data["password"], self.user.password):
            raise forms.ValidationError(_WRONG_PASSWORD)


class EmailForm(ConfirmForm):
    email = EmailField(
        required=False, help_text="It is used only to reset your password. Empty it to remove it."
    )
    field_order = ["email", "password"]
