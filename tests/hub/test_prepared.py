"""A prepared query gives what the ORM would, whatever it was first called with."""

from datetime import timedelta

import pytest
import shapely
from django.utils import timezone

from hub.accounts.models import SignInLink, User
from hub.prepared import insert, now, prepared, prepared_update
from labeling.tasks.models import Task


@prepared
def named(ids, name, *, descending=False):
    found = User.objects.filter(pk__in=ids, username__gte=name, role="mapper").exclude(
        username__contains="%s"
    )
    return found.order_by("-pk" if descending else "pk")


@prepared
def live_links(user):
    return SignInLink.objects.filter(user=user, expires_at__gt=now()).values_list("digest", flat=True)


@prepared
def tasks_in(project, window):
    return Task.objects.filter(project=project, geometry__bboverlaps=window).order_by("pk")


@prepared_update
def expire(user, moment):
    return SignInLink.objects.filter(user=user), {"expires_at": moment}


def test_each_call_has_its_own_values(db):
    people = [User(username=name) for name in ("a", "b", "c", "mapper", "z'%s")]
    insert(people)
    ids = [each.pk for each in people]
    assert [User.objects.get(pk=key).username for key in ids] == [each.username for each in people]

    for count in range(len(ids) + 1):
        for name in ("", "b", "mapper", "'; --"):
            assert named(ids[:count], name) == list(named.build(ids[:count], name))
    assert named.first(ids, "", descending=True) == people[3]


def test_its_time_moves_on(mapper, other_mapper):
    SignInLink.objects.create(user=mapper, digest="d", expires_at=timezone.now() + timedelta(hours=1))
    assert (live_links(mapper), live_links(other_mapper)) == (["d"], [])
    assert (expire(other_mapper, timezone.now()), expire(mapper, timezone.now())) == (0, 1)
    assert live_links(mapper) == []


def test_shapes_are_values_too(project):
    for task in project.tasks.all()[:3]:
        assert tasks_in(project, task.geometry.centroid.buffer(1e-5)) == [task]
    assert tasks_in(project, shapely.box(5, 5, 6, 6)) == []


def test_a_look_at_a_stand_in_fails(mapper):
    with pytest.raises(User.DoesNotExist):
        prepared(lambda user: User.objects.filter(role=user.role))(mapper)
