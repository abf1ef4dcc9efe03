from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from hub.errors import HubError
from hub.validation import require_storable

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'; "
    "object-src 'none'; form-action 'self'"
)
View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    # Browsers apply form-action to the redirect that answers a form, too.
    policy = f"{POLICY} {settings.OSM_URL}" if settings.OSM_SIGN_IN else POLICY

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


class HubErrorPage(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            require_storable([request.path, *request.GET.lists()])
        except HubError as error:
            if request.path.startswith(("/api/", "/stac/")):
                return JsonResponse({"detail": str(error), "code": error.code}, status=error.status)
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, HubError):
            return render(request, "hub/refused.html", {"reason": str(error)}, status=error.status)
        return None
