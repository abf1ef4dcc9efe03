"""A short way to a tile for a browser that has just been given one. Tiles are most of all requests.

It decides nothing new. It repeats the last answer while everything that led to it is unchanged, which one
query checks, so that signing out or losing access takes effect at once. All else goes the long way.
"""

import contextlib
import re
from collections.abc import Callable

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch

from hub.accounts.models import User
from hub.imagery import tiles
from hub.imagery.api import tile_response, visible_layers
from hub.imagery.models import Imagery
from hub.prepared import now, prepared
from hub.projects.models import sees_all

View = Callable[[HttpRequest], HttpResponse]

TILE = re.compile(r"/api/projects/([-\w]+)/tiles/(\w+)/(\d{1,2})/(\d{1,9})/(\d{1,9})", re.ASCII)
MOST_SESSIONS = 10_000


@prepared
def _still_visible(
    slug: str, key: str, session: str, user: User, password: str, role: str, in_team: bool, *, is_team: bool
) -> QuerySet[Imagery, int]:
    same = User.objects.filter(pk=user.pk, password=password, role=role, in_team=in_team)
    signed_in = Session.objects.filter(session_key=session, expire_date__gt=now())
    return visible_layers.build(slug, key, user, is_team=is_team).filter(Exists(same), Exists(signed_in))


def tile_shortcut(get_response: View) -> View:
    users: dict[str, User] = {}
    route: ResolverMatch | None = None

    def middleware(request: HttpRequest) -> HttpResponse:
        nonlocal route
        asked = TILE.fullmatch(request.path_info)
        if not asked or request.method != "GET" or "HTTP_AUTHORIZATION" in request.META:
            return get_response(request)
        request.get_host()  # It refuses a name that is not the hub's.
        session, (zoom, x, y) = (
            request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""),
            map(int, asked.groups()[2:]),
        )
        if (user := users.get(session)) and tiles.is_tile(zoom, x, y):
            who = session, user, user.password, user.role, user.in_team
            # The long way will meet any failure again, and knows how to answer it.
            with contextlib.suppress(Exception):
                if _still_visible(asked[1], asked[2], *who, is_team=sees_all(user)):
                    request.resolver_match = route
                    return tile_response(asked[2], zoom, x, y)
        response = get_response(request)
        if response.status_code == 200 and session:
            # Logs and metrics name a request by it.
            route = request.resolver_match
            if len(users) >= MOST_SESSIONS:
                users.clear()
            # A copy, since the request's own is a lazy object that would keep the request alive.
            known = ("pk", "password", "role", "in_team")
            users[session] = User(**{name: getattr(request.user, name) for name in known})
        return response

    return middleware
