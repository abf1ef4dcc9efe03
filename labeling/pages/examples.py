"""A project's example pictures."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from hub.pages.access import organisers_only
from hub.projects.examples import remove_example
from hub.projects.lifecycle import project_for
from hub.storage.files import stored_path


@cache_control(private=True, max_age=86_400)
def picture(request: HttpRequest, slug: str, example_id: int) -> FileResponse:
    example = get_object_or_404(project_for(request, slug).examples, pk=example_id)
    return FileResponse(stored_path(example.file).open("rb"), content_type="image/webp")


@require_POST
@organisers_only
def remove(request: HttpRequest, slug: str, example_id: int) -> HttpResponse:
    remove_example(get_object_or_404(project_for(request, slug).examples, pk=example_id))
    return redirect(f"{reverse('manage', args=[slug])}#examples")
