from django.db import models
from django.utils.translation import gettext_lazy as _


class Topic(models.TextChoices):
    """The headings under which recipes are offered, in order."""

    TRACING = "tracing", _("Trace what is there")
    DAMAGE = "damage", _("Assess damage")
    BUILDINGS = "buildings", _("Describe buildings")
    LAND = "land", _("Grade land and districts")
    OTHER = "other", _("Other recipes")
