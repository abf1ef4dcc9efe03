"""What the releases page shows of other hubs' datasets."""

from typing import Any

from django import template
from django.core.paginator import Page, Paginator
from django.utils.translation import gettext as _

from hub import licences
from stac_export.harvesting.models import Dataset

LISTED = 20
register = template.Library()


@register.simple_tag
def datasets_for(request: Any) -> Page[Dataset]:
    return Paginator(Dataset.objects.visible_to(request.user), LISTED).get_page(request.GET.get("elsewhere"))


@register.filter
def terms(found: list[str]) -> str:
    named = (_("its own terms") if each == licences.PROPRIETARY else each for each in found)
    return " + ".join(named) or _("unknown")
