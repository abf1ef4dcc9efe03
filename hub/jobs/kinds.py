"""The kinds of job. An app declares its own in a module named `jobs`."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.module_loading import autodiscover_modules

GENERAL = "general"
RELEASES = "releases"
EMBEDDING = "embedding"
TRAINING = "training"
PREDICTION = "prediction"
TRACING = "tracing"
# On any one machine these share a process and take turns, since each can use every core.
LEARNING = (EMBEDDING, TRAINING, PREDICTION)

# Called with the project, a Progress and the job's arguments. Returns what it did, in a sentence or a few.
# It may be killed at any point and called again, so it must make its results visible in one last step.
Handler = Callable[..., str]


@dataclass(frozen=True)
class JobKind:
    name: str
    title: str
    queue: str
    handler: Handler


_kinds: dict[str, JobKind] = {}


def job_kind(title: str, queue: str = GENERAL) -> Callable[[Handler], JobKind]:
    """The title is stored in English. `make messages` collects it, and pages translate it."""

    def register(handler: Handler) -> JobKind:
        kind = _kinds[handler.__name__] = JobKind(handler.__name__, title, queue, handler)
        return kind

    return register


def kind_named(name: str) -> JobKind:
    autodiscover_modules("jobs")
    return _kinds[name]
