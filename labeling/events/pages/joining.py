"""The volunteer's way in."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from hub.accounts.models import User
from hub.errors import HubError
from hub.pages.forms import bind
from labeling.events import joining
from labeling.events.forms import CodeForm, JoinForm
from labeling.events.guessing import event_with_code
from labeling.events.models import Event


@login_not_required
@never_cache
def join(request: HttpRequest, code: str = "") -> HttpResponse:
    form = CodeForm({"code": code}, label_suffix="") if code else bind(CodeForm, request)
    if not form.is_valid():
        return render(request, "events/code.html", {"form": form})
    try:
        event = event_with_code(request, form.cleaned_data["code"])
        joining.require_joinable(event)
    except HubError as error:
        form.add_error("code", str(error))
        return render(request, "events/code.html", {"form": form}, status=error.status)
    return _introduce(request, event) if code else redirect("join", event.code)


def _introduce(request: HttpRequest, event: Event) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    team = event.participants.filter(user=user).values_list("team", flat=True).first()
    form = bind(JoinForm, request, has_account=bool(user), initial={"team": team})
    if form.is_valid():
        try:
            if user:
                joining.join(event, user, **form.cleaned_data)
            else:
                login(request, joining.join_as_newcomer(event, **form.cleaned_data))
        except joining.NicknameRefused as error:
            form.add_error("nickname", str(error))
        else:
            slug = joining.slug_with_work(event)
            return redirect("map", slug) if slug else redirect("home")
    context = {"event": event, "form": form, "teams": joining.teams_of(event)}
    return render(request, "events/join.html", context)
