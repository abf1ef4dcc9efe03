"""Signing up and in, one's own account, and the organiser's list of people."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hub.accounts import guesses, links, recovery
from hub.accounts.forms import ChangePasswordForm, NameForm, RoleForm, SignInForm, SignUpForm, plain_passwords
from hub.accounts.models import Role, User
from hub.accounts.people import change_role, create_key
from hub.accounts.sign_ups import count_sign_up
from hub.api import user_of
from hub.errors import HubError
from hub.pages.access import link_to, organisers_only, reach_notice
from hub.pages.forms import bind, errors_on

CAME_BY_LINK = "came_by_link"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            needs_organiser=links.needs_organiser(), offers_osm=settings.OSM_SIGN_IN, **kwargs
        )

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return guesses.mark_browser(super().form_valid(form), user_of(self.request))


@require_POST
@login_not_required
def sign_out(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("sign-in")
    user = user_of(request)
    if not user.can_come_back and "anyway" not in request.POST:
        return render(request, "accounts/sign_out.html")
    logout(request)
    return guesses.mark_browser(redirect("sign-in"), user)


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    form = bind(SignUpForm, request)
    if form.is_valid():
        with errors_on(form):
            count_sign_up(request)
            login(request, form.save())
            return guesses.mark_browser(redirect(SignIn(request=request).get_success_url()), form.instance)
    return render(request, "accounts/sign_up.html", {"form": form})


@login_not_required
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    link, form = links.find_link(token, set_up=True), bind(SignUpForm, request)
    if form.is_valid():
        user = form.save(commit=False)
        links.create_first_organiser(link, user)
        login(request, user)
        return redirect("home")
    return render(request, "accounts/set_up.html", {"form": form})


@login_not_required
def enter(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find_link(token, set_up=False)
    # A one-time link asks first, so that a chat program's preview does not spend it.
    if not link.reusable and request.method != "POST":
        return render(request, "accounts/enter.html", {"link": link})
    links.spend(link)
    login(request, link.user)
    if link.reusable:
        return redirect("home")
    request.session[CAME_BY_LINK] = True
    messages.info(request, _("You are signed in. Choose a password, so that you can come back."))
    return redirect("account")


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    knows_none = request.session.get(CAME_BY_LINK) or not user.has_usable_password()
    # A copy, or a name that is refused would still show in the page's heading.
    name_form = bind(NameForm, request, prefix="name", instance=User.objects.get(pk=user.pk))
    if name_form.is_valid():
        name_form.save(commit=False).save(update_fields=["username"])
        messages.success(request, _("Your name is saved."))
        return redirect("account")
    kind = SetPasswordForm if knows_none else ChangePasswordForm
    form = kind(user, label_suffix="") if name_form.is_bound else bind(kind, request, user=user)
    plain_passwords(form, "new_password1", "new_password2")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        guesses.forget(user)
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, _("Your password is saved."))
        return guesses.mark_browser(redirect("home"), user)
    context = {"form": form, "name_form": name_form, "offers_osm": settings.OSM_SIGN_IN}
    return render(request, "accounts/account.html", context)


@require_POST
@never_cache
def new_key(request: HttpRequest) -> HttpResponse:
    context = {"title": _("Your new API key"), "secret": create_key(user_of(request)), "back": "account"}
    return render(request, "accounts/secret.html", context)


@require_POST
def revoke_key(request: HttpRequest, key_id: int) -> HttpResponse:
    user_of(request).keys.filter(pk=key_id).delete()
    return redirect("account")


@organisers_only
def people(request: HttpRequest) -> HttpResponse:
    form = bind(RoleForm, request)
    if form.is_valid():
        person, role = form.cleaned_data["user"], Role(form.cleaned_data["role"])
        try:
            change_role(person, role, form.cleaned_data["in_team"], user_of(request))
        except HubError as error:
            messages.error(request, str(error))
            return redirect(request.get_full_path())
        done = (
            _("%(person)s is now: %(role)s, in the team.")
            if person.in_team
            else _("%(person)s is now: %(role)s.")
        )
        messages.success(request, done % {"person": person, "role": role.label.lower()})
        return redirect("home" if person == request.user else request.get_full_path())
    found = User.objects.filter(username__icontains=request.GET.get("name", "").strip()).order_by("username")
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "roles": Role.choices,
        "address": link_to(request, reverse("sign-up")),
        "reach": reach_notice(request),
    }
    return render(request, "accounts/people.html", context)


@require_POST
@never_cache
@organisers_only
def new_link(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    return _show_link(request, person, recovery.give_link(person, user_of(request)))


@never_cache
@organisers_only
def reset_password(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    if request.method != "POST":
        return render(request, "accounts/reset.html", {"person": person})
    return _show_link(request, person, recovery.reset_password(person, user_of(request)))


def _show_link(request: HttpRequest, person: User, path: str) -> HttpResponse:
    title = _("A one-time sign-in link for %(person)s") % {"person": person}
    context = {"title": title, "secret": link_to(request, path), "back": "people"}
    return render(request, "accounts/secret.html", context)
