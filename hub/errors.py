"""Errors whose message is meant for the person who caused them.

Pages, the API and commands each turn these into a message in one place.
"""


class HubError(Exception):
    """Bad input or an impossible request. The message names the cause and, if there is one, the remedy."""

    status = 400
    code = "invalid"

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details


class NotAllowed(HubError):
    status = 403
    code = "not_allowed"


class Unavailable(HubError):
    """Something that the hub needs is down. The same request will work later."""

    status = 503
    code = "unavailable"


class Conflict(HubError):
    """The request was sound, but the hub has moved on."""

    status = 409
    code = "conflict"
