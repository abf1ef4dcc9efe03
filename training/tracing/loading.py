"""A web process's tracers. They load behind the first request for one, and torch only with them."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from django.conf import settings

from hub.storage.files import stored_path
from training.learners.errors import WeightsUnavailable
from training.learners.published import locate
from training.tracing.models import Tuning
from training.tracing.scheduling import TracingUnavailable
from training.weights import tracer_weights

if TYPE_CHECKING:
    from training.learners.tracing.tracer import Tracer

# Enough to read a tracer's file, though not to import torch.
PATIENCE_SECONDS = 0.1
KEPT = 4

_loader = ThreadPoolExecutor(max_workers=1)
_lock = threading.Lock()
_tracers: dict[tuple[str, str], "Future[Tracer]"] = {}


def tracer_for(tuning: Tuning | None) -> "Tracer | None":
    """None while it is still loading."""
    key = settings.TRACER, tuning.weights if tuning else ""
    with _lock:
        loading = _tracers[key] = _tracers.pop(key) if key in _tracers else _loader.submit(_load, *key)
        if len(_tracers) > KEPT:
            del _tracers[next(iter(_tracers))]
    try:
        failure = loading.exception(PATIENCE_SECONDS)
    except TimeoutError:
        return None
    if failure:
        with _lock:
            _tracers.pop(key, None)
    if isinstance(failure, WeightsUnavailable):
        raise TracingUnavailable(str(failure)) from failure
    return loading.result()


def _load(source: str, weights: str) -> "Tracer":
    from training.learners.tracing.tracer import Tracer

    if weights:
        return Tracer.load(stored_path(weights))
    with tracer_weights():
        return Tracer.published(locate(source))
