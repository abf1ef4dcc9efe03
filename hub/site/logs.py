"""Log lines, plain or in JSON, with no secret in them whatever a message or a traceback happens to quote."""

import logging
import re
import secrets
import sys
from contextvars import ContextVar
from typing import Any

from pythonjsonlogger.json import JsonFormatter

# A parameter that opens a door, also when its address is quoted inside another; or a bare key or token.
SECRET = re.compile(r"(?:(?<=key=)|(?<=key%3D)|(?<=signature=)|(?<=signature%3D))[\w-]+|\b[0-9a-f]{48}\b")
PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/]+@")
# Libraries attach whole requests to a record, so what a line may have is listed.
FIELDS = {
    "time",
    "level",
    "logger",
    "message",
    "traceback",
    "request_id",
    "job_id",
    "route",
    "method",
    "status",
    "ms",
}

current_request: ContextVar[Any] = ContextVar("request", default=None)


def redacted(text: str) -> str:
    return PASSWORD.sub(r"\1***@", SECRET.sub("***", text))


def request_id(request: Any) -> str:
    """The proxy's, or one made when it is first needed: most requests log nothing."""
    if not re.fullmatch(r"[\w-]{8,40}", request.META.get("HTTP_X_REQUEST_ID", ""), re.ASCII):
        request.META["HTTP_X_REQUEST_ID"] = secrets.token_hex(8)
    return request.META["HTTP_X_REQUEST_ID"]


def _context(record: logging.LogRecord) -> dict[str, object]:
    request = getattr(record, "request", None) or current_request.get()
    if hasattr(request, "META"):
        return {"request_id": request_id(request)}
    # Only a process that has loaded Celery can be running a task.
    task = getattr(sys.modules.get("celery"), "current_task", None)
    return {"job_id": task.request.args[0]} if task and task.request.args else {}


class Discreet(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        ids = "".join(f" [{name} {value}]" for name, value in _context(record).items())
        return super().formatMessage(record) + ids

    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record))


class JsonLines(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        super().__init__(["levelname", "name", "message"], rename_fields=names, timestamp="time")

    def add_fields(self, line: dict[str, Any], record: logging.LogRecord, message: dict[str, Any]) -> None:
        super().add_fields(line, record, message | _context(record))

    def process_log_record(self, line: dict[str, Any]) -> dict[str, Any]:
        # Before they are escaped, which could hide where a secret begins.
        return {
            name: redacted(value) if isinstance(value, str) else value
            for name, value in line.items()
            if name in FIELDS
        }
