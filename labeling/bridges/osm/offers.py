"""Whether a project's labels may go to OpenStreetMap. People take them there: the hub uploads nothing."""

import contextlib
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from hub import licences
from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent
from hub.errors import Conflict, HubError
from hub.imagery.models import stack_of
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from labeling.bridges.models import Offer
from labeling.bridges.osm import remote
from labeling.bridges.osm.tiles import template_of

PUBLIC_DOMAIN = ("CC0-1.0", "PDDL-1.0", licences.PUBLIC_DOMAIN)
# For any other imagery, CC-BY included, OpenStreetMap asks for its owner's permission.
TRACEABLE = (*PUBLIC_DOMAIN, licences.OSM)
LONGEST_PERMISSION = 300


@dataclass(frozen=True)
class Feed:
    """Whoever has one of these addresses needs no account."""

    osm: str
    geojson: str
    map_with_ai: str
    rapid: str


class Traced(NamedTuple):
    licence: str
    credit: str


def imagery_in(project: Project) -> Traced:
    """Of all the imagery that people map on. The licence is a traceable one only if each has that one."""
    terms, credits = zip(*stack_of(project).reverse().values_list("licence", "credit"), strict=True)
    licence = " AND ".join(dict.fromkeys(each or "unknown" for each in terms)) if any(terms) else ""
    return Traced(licence[: licences.LONGEST], "; ".join(dict.fromkeys(filter(None, credits))))


def require_suitable(project: Project) -> None:
    require_tasks(project)
    if project.is_sensitive:
        raise Conflict(_("This project is sensitive, so its labels are not offered to OpenStreetMap."))
    if project.recipe.shape not in ("outline", "line") or not project.recipe.osm_key:
        raise Conflict(_("What this project maps has no place in OpenStreetMap."))


@transaction.atomic
def make_offer(project: Project, permission: str = "", by: Actor = Agent.COMMAND) -> Offer:
    """`permission` says who allows tracing the imagery for OpenStreetMap, and where that is written."""
    require_suitable(project)
    licence, permission = imagery_in(project).licence, " ".join(permission.split())
    if licence not in TRACEABLE and not permission:
        raise HubError(
            _(
                "The imagery's licence (%(licence)s) does not by itself allow tracing for OpenStreetMap, "
                "so say where its owner permits that."
            )
            % {"licence": licence or _("unknown")}
        )
    if len(permission) > LONGEST_PERMISSION:
        raise HubError(_("Say it in %(most)s characters or fewer.") % {"most": LONGEST_PERMISSION})
    terms = {"licence": licence, "permission": permission}
    record(by, Act.OFFER_MADE, project.slug)
    return Offer.objects.update_or_create(project=project, defaults=terms)[0]


@transaction.atomic
def withdraw_offer(project: Project, by: Actor = Agent.COMMAND) -> None:
    """Its links stop working, and a later offer has new ones."""
    if Offer.objects.filter(project=project).delete()[0]:
        record(by, Act.OFFER_ENDED, project.slug)


def offer_of(project: Project) -> Offer:
    require_suitable(project)
    offer = Offer.objects.filter(project=project).first()
    if offer is None:
        raise Conflict(_("No organiser has offered this project's labels to OpenStreetMap."))
    if offer.licence != imagery_in(project).licence:
        raise Conflict(_("The imagery's licence has changed, so an organiser has to offer the labels again."))
    return offer


def standing_offer(project: Project) -> Offer | None:
    with contextlib.suppress(Conflict):
        return offer_of(project)
    return None


def project_at(token: str) -> Project:
    """The project of a feed. One that is only for its team has none."""
    project = get_object_or_404(Project, osm_offer__token=token, is_open=True)
    if standing_offer(project) is None:
        raise Http404
    return project


def feed_of(offer: Offer, hub_url: str) -> Feed | None:
    project = offer.project
    if not project.is_open:
        return None
    assert project.area
    osm = hub_url + reverse("osm-feed", args=[offer.token]) + "?bbox={bbox}"
    geojson = hub_url + reverse("osm-overlay", args=[offer.token])
    tiles = hub_url + template_of("osm-tile", offer.token)
    back = -project.offset_east, -project.offset_north
    rapid = remote.rapid(project.area.bounds, geojson, tiles, back, imagery_in(project).credit)
    return Feed(osm, geojson, remote.map_with_ai(osm), rapid)
