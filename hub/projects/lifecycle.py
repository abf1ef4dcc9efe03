"""Creating, finding, changing and discarding projects."""

import contextlib
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.utils.translation import gettext as _

from hub import licences
from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent, Role
from hub.errors import Conflict, HubError
from hub.projects.models import Project
from hub.projects.roles import require_role
from hub.projects.signals import discarding, made_sensitive, policy_changed
from hub.recipes.library import source_of
from hub.recipes.recipe import parse_recipe
from hub.storage.files import discard
from hub.validation import save_valid

# What the audit log calls turning each of these off, and on.
AUDITED = {
    "is_open": (Act.PROJECT_CLOSED, Act.PROJECT_OPENED),
    "is_sensitive": (Act.SENSITIVE_UNMARKED, Act.SENSITIVE_MARKED),
}


@contextlib.contextmanager
def setting_up(
    by: Actor = Agent.COMMAND, /, *, name: str, recipe: str, slug: str = "", **fields: Any
) -> Iterator[Project]:
    """A new project, which is discarded if the block fails, so that nothing is left half made."""
    source = source_of(recipe)
    parse_recipe(source)
    project = save_valid(Project(slug=slug or _free_slug(name), name=name, recipe_source=source, **fields))
    try:
        yield project
    except BaseException:
        _remove(project)
        raise
    if project.is_open:
        record(by, Act.PROJECT_OPENED, project.slug)


def _free_slug(name: str) -> str:
    stem = slugify(name)[:44] or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    options = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in options if slug not in taken)


def find_project(slug: str) -> Project:
    """A project that is ready for work, as a command names it."""
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        known = ", ".join(Project.objects.values_list("slug", flat=True)[:10])
        raise HubError(f"There is no project {slug}. " + (f"Try {known}." if known else "Create one first."))
    require_tasks(project)
    return project


def project_for(request: Any, slug: str, role: Role = Role.MAPPER) -> Project:
    """The project, if this request's user may know of it. They must have the role in it."""
    project = get_object_or_404(Project.objects.visible_to(request.user).defer("area"), slug=slug)
    require_role(request.user, project, role)
    return project


def require_tasks(project: Project) -> None:
    if not project.has_tasks:
        raise Conflict(
            _("%(project)s has no tasks yet. Finish setting it up on its page.") % {"project": project}
        )


def require_area(project: Project) -> None:
    require_tasks(project)
    require_ground(project)


def require_ground(project: Project) -> None:
    if project.is_table:
        raise Conflict(
            _("That needs imagery and an area, and %(project)s is on a table alone.") % {"project": project}
        )


def require_learner(project: Project) -> None:
    if project.recipe.learner is None:
        raise Conflict(
            _("No model learns from %(project)s: its recipe has no learner.") % {"project": project}
        )


def require_outliner(project: Project) -> None:
    require_learner(project)
    if not project.recipe.learns_outlines:
        raise Conflict(
            _("That is only for projects that outline separate objects, and %(project)s does not.")
            % {"project": project}
        )


@transaction.atomic
def change_project(project: Project, by: Actor = Agent.COMMAND, /, **settings: Any) -> None:
    for name, value in settings.items():
        if name in AUDITED and Project.objects.filter(pk=project.pk, **{name: not value}).exists():
            record(by, AUDITED[name][value], project.slug)
        setattr(project, name, value)
    project.save(update_fields=settings)
    if {"policy", "votes"} & set(settings):
        policy_changed.send(Project, project=project)
    if settings.get("is_sensitive"):
        made_sensitive.send(Project, project=project, by=by)


def note_licence(project: Project, licence: str) -> None:
    """Call this when shapes are imported, so that maps give the credit that they are due."""
    if licence == licences.OSM:
        change_project(project, uses_osm=True)


def discard_project(project: Project) -> None:
    """Remove a project that nobody has worked on."""
    with transaction.atomic():
        project.lock()
        discarding.send(Project, project=project)
        _remove(project)


def _remove(project: Project) -> None:
    folder = project.folder
    project.delete()
    discard(folder)
