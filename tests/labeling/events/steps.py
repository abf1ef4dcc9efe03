"""Steps that the tests of events share."""

from datetime import timedelta

from django.utils import timezone

from labeling.events.standings import standings_of
from labeling.reviews.models import Evidence
from labeling.tasks.models import Lease
from tests.play import box_in


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def boxes(task, count):
    return [box_in(task, 5 + 11 * (n % 5), 5 + 11 * (n // 5)) for n in range(count)]


def standings(event):
    return standings_of(event, event.listed_projects())


def points(event):
    return {each.name: each.points for each in standings(event).people if each.points}


def unhurried(review):
    Lease.objects.filter(pk=review.lease_id).update(started_at=ago(1))
    return review


def prove(submission, is_good, person=None, times=1, **fields):
    """In place of whatever evidence there was."""
    person = person or submission.author
    submission.evidence.filter(person=person).delete()
    fields = {"shape": "outline", "source": "review", "weight": 1, "checked_at": ago(0), **fields}
    for _ in range(times):
        Evidence.objects.create(person=person, submission=submission, is_good=is_good, **fields)
