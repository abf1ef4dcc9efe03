"""The options of commands that take imagery."""

import datetime
from collections.abc import Callable

from hub.errors import HubError

SOURCE = "a raster, a folder or zip of them, a STAC item, or the address of one of these or of tiles"


def add_source_options(add: Callable[..., object]) -> None:
    add("--license", default="", metavar="SPDX", help="such as CC-BY-4.0; default: what a STAC item says")
    add("--credit", default="", metavar="TEXT", help="who to thank")
    add("--date", help="when the imagery was captured, as YYYY-MM-DD")
    add("--crs", default="", metavar="EPSG:CODE", help="for an image whose world file has no .prj")
    add("--bands", default="", metavar="R,G,B", help="one or three to show, such as 4,3,2")


def parse_date(text: str | None) -> datetime.date | None:
    try:
        return datetime.datetime.fromisoformat(text.strip()).date() if text else None
    except ValueError:
        raise HubError(f"The date {text} is not in the form YYYY-MM-DD, such as 2024-03-31.") from None
