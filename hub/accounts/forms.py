from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordChangeForm
from django.utils.translation import gettext_lazy as _

from hub.accounts import guesses
from hub.accounts.models import Role, User
from hub.pages.forms import as_field_error


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {
            "username": _("One word that others on this hub will see. Published data never has it.")
        }
        error_messages = {"username": {"unique": _("That name is taken.")}}


class SignUpForm(BaseUserCreationForm):
    class Meta(NameForm.Meta):
        pass

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        plain_passwords(self, "password1", "password2")


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": _("That name and password do not match.")}

    def clean(self) -> dict[str, Any]:
        user = User.objects.filter(username__iexact=self.cleaned_data.get("username", "")).first()
        if user is None or "password" not in self.cleaned_data:
            return super().clean()
        assert self.request
        with as_field_error(), guesses.guessing(user, guesses.is_own_browser(self.request, user)):
            return super().clean()


class ChangePasswordForm(PasswordChangeForm):
    user: User

    def clean_old_password(self) -> str:
        with as_field_error(), guesses.guessing(self.user, from_own_browser=True):
            return super().clean_old_password()


class RoleForm(forms.Form):
    user = forms.ModelChoiceField(User.objects.all())
    role = forms.ChoiceField(choices=Role.choices)
    in_team = forms.BooleanField(required=False)


def plain_passwords(form: forms.BaseForm, first: str, again: str) -> None:
    form.fields[first].help_text = _("At least 8 characters.")
    form.fields[again].label, form.fields[again].help_text = _("Password again"), ""
    form.fields[first].required = form.fields[again].required = True
