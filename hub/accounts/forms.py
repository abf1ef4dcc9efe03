from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import Role, User


class SignUpForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {
            "username": _("One word that others on this hub will see. Published data never has it.")
        }
        error_messages = {"username": {"unique": _("That name is taken.")}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        plain_passwords(self, "password1", "password2")


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": _("That name and password do not match.")}


class RoleForm(forms.Form):
    user = forms.ModelChoiceField(User.objects.all())
    role = forms.ChoiceField(choices=Role.choices)
    in_team = forms.BooleanField(required=False)


def plain_passwords(form: forms.BaseForm, first: str, again: str) -> None:
    form.fields[first].help_text = _("At least 8 characters.")
    form.fields[again].label, form.fields[again].help_text = _("Password again"), ""
    form.fields[first].required = form.fields[again].required = True
