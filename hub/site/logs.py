"""Keeping secrets out of the log, whatever a message or a traceback happens to quote."""

import logging
import re

# A parameter that opens a door, also when its address is quoted inside another; or a bare key or token.
SECRET = re.compile(r"(?:(?<=key=)|(?<=key%3D)|(?<=signature=)|(?<=signature%3D))[\w-]+|\b[0-9a-f]{48}\b")


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET.sub("***", super().format(record))
