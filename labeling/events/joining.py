"""Joining an event, and finding a first task there."""

from django.db import IntegrityError, transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from hub.accounts.models import User
from hub.errors import Conflict, HubError
from hub.projects.roles import admit
from hub.validation import save_valid
from labeling.events.models import Event, Participant
from labeling.tasks import leases
from labeling.tasks.models import Task


class NicknameRefused(HubError):
    code = "nickname_refused"


def require_joinable(event: Event) -> None:
    """People may join before the start, since they arrive early."""
    if event.is_over:
        raise Conflict(_("%(event)s is over, so nobody can join it now.") % {"event": event})


@transaction.atomic
def join(event: Event, user: User, team: str = "") -> Participant:
    # The lock keeps a project that is being added, or a code that is being renewed, from being missed.
    current = Event.objects.select_for_update(no_key=True).filter(pk=event.pk, code=event.code).first()
    if current is None:
        raise Conflict(_("No event has this code. Check it on the screen, or ask the organiser."))
    require_joinable(current)
    for project in event.listed_projects():
        admit(user, project)
    team = " ".join(team.split())
    team = next((each for each in teams_of(event) if each.casefold() == team.casefold()), team)
    return event.participants.update_or_create(user=user, defaults={"team": team})[0]


@transaction.atomic
def join_as_newcomer(event: Event, nickname: str, team: str = "") -> User:
    """Always a new account: a nickname is no proof of who someone is."""
    # An account's name is one word, but people type two.
    user = User(username=User.normalize_username("-".join(nickname.split())))
    user.set_unusable_password()
    taken = NicknameRefused(_("Someone has this nickname already. Add a number, or choose another."))
    if User.objects.filter(username__iexact=user.username).exists():
        raise taken
    try:
        save_valid(user)
    except IntegrityError:
        raise taken from None
    except HubError:
        raise NicknameRefused(_("Use only letters, digits and spaces.")) from None
    join(event, user, team)
    return user


def teams_of(event: Event) -> list[str]:
    return list(
        event.participants.exclude(team="").order_by("team").values_list("team", flat=True).distinct()
    )


def slug_with_work(event: Event) -> str | None:
    """That of the project with the most tasks that nobody holds."""
    free = Task.objects.filter(~leases.held(), project__events=event, state__in=Task.TO_MAP)
    counts = free.values("project__slug").annotate(count=Count("pk")).order_by("-count", "project__slug")
    return next((row["project__slug"] for row in counts[:1]), None)
