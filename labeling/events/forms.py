from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import Role, User
from hub.projects.models import Project
from labeling.events.models import Event
from labeling.events.staffing import people_of

# A phone would otherwise correct what is typed into a word that it knows.
AS_TYPED = {"autofocus": True, "autocomplete": "off", "autocorrect": "off", "spellcheck": "false"}


class EventForm(forms.ModelForm):
    projects = forms.ModelMultipleChoiceField(
        Project.objects.filter(area__isnull=False).defer("area"),
        label=_("Projects"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Those who join can map in these, even if they are not open to all."),
        error_messages={"required": _("Choose at least one project.")},
    )

    class Meta:
        model = Event
        fields = ["name", "starts_at", "ends_at", "projects", "goal", "goal_unit"]
        widgets = dict.fromkeys(
            ["starts_at", "ends_at"], forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        now = timezone.localtime()
        self.fields["starts_at"].help_text = _("The hub's clock says %(clock)s.") % {"clock": f"{now:%H:%M}"}
        if not self.instance.pk:
            self.initial.update(starts_at=now, ends_at=now + timedelta(hours=3))


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Join code"),
        max_length=40,
        widget=forms.TextInput({**AS_TYPED, "autocapitalize": "characters"}),
    )


class JoinForm(forms.Form):
    nickname = forms.CharField(
        label=_("Nickname"),
        max_length=40,
        widget=forms.TextInput(AS_TYPED),
        help_text=_("The room will see it. Published data never has it."),
    )
    team = forms.CharField(
        label=_("Team"),
        max_length=40,
        required=False,
        widget=forms.TextInput({"list": "teams", "autocomplete": "off"}),
    )

    def __init__(self, *args: Any, has_account: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if has_account:
            del self.fields["nickname"]


class AnnouncementForm(forms.Form):
    text = forms.CharField(max_length=200)


class RoleForm(forms.Form):
    person = forms.ModelChoiceField(User.objects.none(), label=_("Person"))
    projects = forms.ModelMultipleChoiceField(
        Project.objects.none(),
        label=_("Projects"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one project.")},
    )
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[(role.value, role.label) for role in (Role.MAPPER, Role.VALIDATOR, Role.EXPERT)],
        initial=Role.VALIDATOR,
    )

    def __init__(self, *args: Any, event: Event, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        projects = event.listed_projects()
        fields["person"].queryset = people_of(event, projects)
        fields["projects"].queryset, fields["projects"].initial = event.projects.defer("area"), projects
