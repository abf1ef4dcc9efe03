"""The outermost middleware, which counts and logs requests, and answers those who watch the hub."""

import logging
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from hub.pages.middleware import View
from hub.site.logs import current_request, request_id
from hub.site.monitoring.readiness import ready
from hub.site.outages import RETRY_SECONDS

METHODS = frozenset(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
logger = logging.getLogger("hub.requests")


def monitor(get_response: View) -> View:
    # These are asked of each machine by its address, which the layers within would refuse as a host.
    probes: dict[str, View] = {"/readyz": ready}
    count, is_logged = None, logger.isEnabledFor(logging.INFO)
    if settings.METRICS_TOKEN:
        from hub.site.monitoring import metrics

        probes["/metrics"], count = metrics.metrics, metrics.count

    def middleware(request: HttpRequest) -> HttpResponse:
        began, outer = time.perf_counter(), current_request.set(request)
        try:
            response = probes.get(request.path_info, get_response)(request)
            status = response.status_code
            if status >= 500:
                response["X-Request-ID"] = request_id(request)
                if status == 503:
                    response.setdefault("Retry-After", str(RETRY_SECONDS))
            if (count or is_logged) and request.path_info not in probes:
                seconds, route = time.perf_counter() - began, _route(request)
                method = request.method if request.method in METHODS else "other"
                if count:
                    count(route, method, status, seconds)
                if is_logged:
                    facts = {
                        "route": route,
                        "method": method,
                        "status": status,
                        "ms": round(seconds * 1000, 1),
                    }
                    logger.info("%s %s %s %s ms", method, route, status, facts["ms"], extra=facts)
            return response
        finally:
            current_request.reset(outer)

    return middleware


def _route(request: HttpRequest) -> str:
    """The pattern, since a path may hold a token, and there is no end to them."""
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "static" if request.path_info.startswith(settings.STATIC_URL) else "other"
