"""Finding entries of the audit log, and putting them in words."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import Act, Agent, AuditEntry, Role

ON_A_PERSON = {
    *(Act.ROLE_GIVEN, Act.PASSWORD_RESET, Act.LINK_MADE),
    *(Act.WORK_WITHDRAWN, Act.WORK_RESTORED, Act.ACCESS_GRANTED, Act.ACCESS_REVOKED),
}
DETAILS: dict[str, Any] = {
    **dict(Role.choices),
    "team": _("Team"),
    "public": _("Public"),
    "private": _("Private"),
    "hour": _("Every hour"),
    "day": _("Every day"),
    "week": _("Every week"),
}


def entries(act: str = "", name: str = "") -> QuerySet[AuditEntry]:
    """Newest first. The name may be part of a person's, a project's or a release's."""
    found = AuditEntry.objects.select_related("actor", "person")
    if name:
        found = found.filter(
            Q(actor__username__icontains=name)
            | Q(person__username__icontains=name)
            | Q(subject__icontains=name)
        )
    return found.filter(act=act) if act else found


def in_words(entry: AuditEntry) -> dict[str, Any]:
    return {
        "when": entry.made_at,
        "what": entry.get_act_display(),
        "by": entry.actor or entry.get_agent_display(),
        "person": entry.person or (Agent.PERSON.label if entry.act in ON_A_PERSON else ""),
        "subject": entry.subject,
        "details": [DETAILS[each] for each in entry.details],
    }
