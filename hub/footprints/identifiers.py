"""The ids that a footprint's source gives it. Tables and photos are joined by them."""

import functools
import re
from collections.abc import Mapping

NAMES = re.compile(
    r"(.*_)?(id|[fgou]id|[gu]uid|(object|global|building|bldg|parcel)id|identifier|ref|key|p?code|no|num|number"
    r"|photos?|images?|pictures?)[0-9]*|(id|ref|code)_.*"
)
MOST = 12
LONGEST = 300


@functools.lru_cache(maxsize=1024)
def is_identifier(name: str) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+", name)
    return bool(NAMES.fullmatch("_".join(words).lower()))


def identifiers_in(properties: Mapping[str, object]) -> dict[str, str]:
    names = [name for name, value in properties.items() if value is not None and is_identifier(name)]
    return {name: str(properties[name]).replace("\0", "")[:LONGEST] for name in names[:MOST]}
