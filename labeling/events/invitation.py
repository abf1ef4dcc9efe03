"""What the room is shown so that it can join."""

from dataclasses import dataclass

import segno
from django.http import HttpRequest
from django.urls import reverse

from hub.pages.access import room_url
from labeling.events.models import Event


@dataclass(frozen=True)
class Invitation:
    code: str
    hub: str | None
    """None if no other device can reach the hub."""

    @property
    def address(self) -> str:
        """As short as a browser will take it."""
        return f"{self.hub}{reverse('join')}".removeprefix("http://").removesuffix("/")

    @property
    def link(self) -> str:
        return f"{self.hub}{reverse('join', args=[self.code])}"

    @property
    def qr(self) -> str:
        # The least error correction gives the largest squares, which scan from furthest away.
        return segno.make_qr(self.link, error="l").svg_data_uri(light="#fff", omitsize=True)


def invitation_to(event: Event, request: HttpRequest) -> Invitation | None:
    return None if event.is_over else Invitation(event.code, room_url(request))
