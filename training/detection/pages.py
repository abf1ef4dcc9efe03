from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from hub.pages.access import organisers_only
from hub.pages.forms import cleaned
from hub.projects.lifecycle import project_for
from training.detection.jobs import ask_to_detect


class DetectForm(forms.Form):
    source = forms.SlugField()


@require_POST
@organisers_only
def detect(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect(ask_to_detect(project_for(request, slug), **cleaned(DetectForm, request)))
