"""A sent task is leased to the bridge, so that nobody on the hub is given it too."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from labeling.bridges.models import Studio
from labeling.tasks import leases
from labeling.tasks.models import Lease, Task

# Not the purpose "map": nobody is at the hub's editor, so nothing should be prepared or waited for.
AWAY = "away"
# A hold that lapsed would leave the task open in both places. It lasts until it is answered or taken back.
DURATION = timedelta(days=36_500)


def hold(studio: Studio, task: Task) -> Lease:
    lease = leases.begin(task, studio.account, AWAY)
    lease.expires_at = timezone.now() + DURATION
    lease.save(update_fields=["expires_at"])
    return lease


def holds_of(studio: Studio) -> QuerySet[Lease]:
    return Lease.objects.filter(holder=studio.account_id, purpose=AWAY, ended=False)
