"""Turning the tags that footprints came with into accepted grades."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import shapely
from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.footprints.models import Footprint
from hub.geo.polygons import reaches_into
from hub.geo.vectors import require_overlap
from hub.projects.lifecycle import require_area
from hub.projects.models import Project
from hub.recipes.recipe import Recipe, plain
from hub.recipes.spellings import Spellings, near_miss
from labeling.tasks.importing import store_labels
from labeling.tasks.incoming import Given, Incoming
from labeling.tasks.models import Label

BATCH = 5000


@dataclass(frozen=True)
class Spelling:
    text: str
    count: int
    proposed: str | None
    reason: Literal["earlier", "exact", "near", "none"]


def require_seedable(project: Project) -> None:
    require_area(project)
    if not project.recipe.takes_tags:
        raise Conflict(_("Only a project that grades footprints in classes can take grades from tags."))


def spellings_in(project: Project, within: shapely.Geometry | None = None) -> list[Spelling]:
    """The commonest first. Those that differ only in case or spacing are one."""
    require_seedable(project)
    groups: dict[str, list[Footprint]] = defaultdict(list)
    for each in _tagged(project, within, "tag", "seeded_as", *["geometry"] * (within is not None)):
        groups[plain(each.tag)].append(each)
    found = [_spelling(project.recipe, group) for group in groups.values()]
    return sorted(found, key=lambda each: (-each.count, each.text))


def _spelling(recipe: Recipe, group: list[Footprint]) -> Spelling:
    text = Counter(each.tag for each in group).most_common(1)[0][0]
    exact = recipe.class_named(text)
    earlier = Counter(each.seeded_as for each in group if each.seeded_as).most_common(1)
    if earlier and earlier[0][0] != exact:
        return Spelling(text, len(group), earlier[0][0], "earlier")
    near = None if exact else near_miss(recipe, text)
    return Spelling(text, len(group), exact or near, "exact" if exact else "near" if near else "none")


@transaction.atomic
def seed_labels(
    project: Project, chosen: Mapping[str, str], within: shapely.Geometry | None = None
) -> list[str]:
    """Grade each footprint by its tag, in place of an earlier seeding, but of no other grade."""
    require_seedable(project)
    project.lock()
    spellings, tagged = Spellings(project.recipe, chosen), _tagged(project, within)
    if not tagged:
        raise Conflict(
            _("No footprint there has the tag %(tag)s. Import footprints that have it first.")
            % {"tag": project.recipe.column}
        )
    standing = {key: rest for key, *rest in project.labels.values_list("footprint", "origin", "class_name")}
    free = [
        e for e in tagged if e.pk not in standing or standing[e.pk] == [Label.Origin.IMPORTED, e.seeded_as]
    ]
    complete = project.area if within is None else within
    incoming = Incoming("the footprints' tags", [], complete, only={each.pk for each in free})
    incoming.notes["left out: graded already, by people or from a file"] += len(tagged) - len(free)
    by_class = defaultdict(list)
    for each in free:
        name = spellings.class_of(each.tag)
        by_class[name or ""].append(each.pk)
        if name:
            incoming.given.append(Given(each.geometry, name, each.attributes, each.licence, footprint=each))
        else:
            incoming.notes[f"skipped: no class for {each.tag!r:.60}"] += 1
    for name, keys in by_class.items():
        for start in range(0, len(keys), BATCH):
            project.footprints.filter(pk__in=keys[start : start + BATCH]).update(seeded_as=name)
    return [*store_labels(project, incoming), *spellings.unused(each.tag for each in tagged)]


def _tagged(project: Project, within: shapely.Geometry | None, *only: str) -> list[Footprint]:
    found = project.footprints.exclude(tag="").order_by("pk")
    if only:
        found = found.only("project", *only)
    if within is None:
        return list(found)
    require_overlap([within], project.area, "The area", "the project's area")
    return [each for each in found if reaches_into(each.geometry, within)]
