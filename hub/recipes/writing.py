"""A recipe's values as TOML."""

from collections.abc import Mapping
from typing import Any

import tomlkit


def as_toml(values: Mapping[str, Any]) -> str:
    """What is blank is left out, and so takes its default."""
    return tomlkit.dumps(_tidy(values))


def _tidy(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _tidy(each) for key, each in value.items() if not _is_blank(each)}
    if isinstance(value, list | tuple):
        return [_tidy(each) for each in value]
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(f"\n{value}\n", multiline=True)
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _is_blank(value: Any) -> bool:
    return value is None or value is False or value in ("", [], ())
