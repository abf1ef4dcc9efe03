"""How pages, endpoints and commands find a project, so that none of them serves one with no learner."""

from typing import Any

from hub.projects.lifecycle import find_project, project_for, require_learner, require_outliner
from hub.projects.models import Project


def learning_project_for(request: Any, slug: str) -> Project:
    project = project_for(request, slug)
    require_learner(project)
    return project


def find_learning_project(slug: str) -> Project:
    project = find_project(slug)
    require_learner(project)
    return project


def outlining_project_for(request: Any, slug: str) -> Project:
    project = project_for(request, slug)
    require_outliner(project)
    return project


def find_outlining_project(slug: str) -> Project:
    project = find_project(slug)
    require_outliner(project)
    return project
