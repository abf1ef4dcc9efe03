"""The answer to a request that failed. If it would work later, the answer says so."""

import logging
import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.defaults import server_error

from hub.outages import outage_behind

RETRY_SECONDS = 5
logger = logging.getLogger(__name__)


def failed(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception. Nothing here may touch the database."""
    error = sys.exception()
    is_for_program = request.path_info.startswith(("/api/", "/stac/"))
    if not (outage := outage_behind(error)):
        return (
            _json(_("The hub ran into a fault."), "fault", 500) if is_for_program else server_error(request)
        )
    if is_for_program:
        response = _json(str(outage), outage.code, outage.status)
    else:
        page = render_to_string("hub/refused.html", {"reason": str(outage)})
        response = HttpResponse(page, status=outage.status)
    cause = str(error).partition("\n")[0]
    logger.error("%s %r answered 503: %s", request.method, request.path, cause)
    # Django's own line would have the traceback.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


def _json(detail: str, code: str, status: int) -> HttpResponse:
    # STAC's clients read `description`.
    return JsonResponse({"detail": detail, "description": detail, "code": code}, status=status)
