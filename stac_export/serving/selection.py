"""The fields extension: sending only some parts of each item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from stac_export.documents.parts import Document

# Short, and sent unless they are excluded.
ALWAYS = ("type", "stac_version", "id", "collection")
# With these, an item is valid.
DEFAULT = ("geometry", "bbox", "links", "assets", "properties.datetime")
TOP_LEVEL = {*ALWAYS, "stac_extensions", "geometry", "bbox", "links", "assets", "properties"}


@dataclass
class Selection:
    """A tree of rules. The most specific path decides, and including wins a tie."""

    keeps: bool | None = None
    within: dict[str, "Selection"] = field(default_factory=dict)

    @classmethod
    def of(cls, include: Sequence[str] | None, exclude: Sequence[str]) -> "Selection":
        """An empty `include` stands for the default set, and None for everything."""
        root = cls(keeps=include is None)
        excluded = [path_of(name) for name in exclude]
        unasked = map(path_of, ALWAYS if include else ALWAYS + DEFAULT)
        root._mark((path for path in unasked if path[:1] not in excluded), keeps=True)
        root._mark(excluded, keeps=False)
        root._mark(map(path_of, include or ()), keeps=True)
        return root

    def _mark(self, paths: Iterable[list[str]], keeps: bool) -> None:
        for path in paths:
            rule = self
            for name in path:
                rule = rule.within.setdefault(name, Selection())
            rule.keeps = keeps

    def apply(self, document: Document, inherited: bool = False) -> Document:
        keeps = inherited if self.keeps is None else self.keeps
        kept = {}
        for name, value in document.items():
            rule = self.within.get(name)
            whole = keeps if rule is None or rule.keeps is None else rule.keeps
            if rule and rule.within and isinstance(value, dict):
                if (part := rule.apply(value, keeps)) or whole:
                    kept[name] = part
            elif whole:
                kept[name] = value
        return kept


def path_of(name: str) -> list[str]:
    """A property may be named without `properties.`."""
    path = name.split(".")
    return path if path[0] in TOP_LEVEL else ["properties", *path]
