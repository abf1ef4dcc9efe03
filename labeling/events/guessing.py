"""Finding an event by its code, with a limit on wrong guesses."""

from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.addresses import client_address
from hub.errors import HubError
from labeling.events.codes import as_code
from labeling.events.models import Event, WrongCode

WINDOW = timedelta(minutes=10)
MOST_PER_BROWSER = 30
# A room may share one address, so this allows 1,000 people three different typos each. A guesser who drops
# cookies gets this far, which in an hour covers one code in 2,200.
MOST_PER_ADDRESS = 3500
TRIED = "wrong_codes"


class UnknownCode(HubError):
    status = 404
    code = "unknown_code"


class TooManyGuesses(HubError):
    status = 429
    code = "too_many_guesses"


def event_with_code(request: HttpRequest, typed: str) -> Event:
    code, address, since = as_code(typed), client_address(request), timezone.now() - WINDOW
    recent = WrongCode.objects.filter(address=address, tried_at__gt=since)
    mine = list(recent.filter(code__in=request.session.get(TRIED, [])).values_list("code", flat=True))
    # The right code is refused too, or the limit would slow no guesser.
    if len(mine) >= MOST_PER_BROWSER or recent.count() >= MOST_PER_ADDRESS:
        raise TooManyGuesses(_("Too many wrong codes were tried. Wait ten minutes, and try again."))
    if event := Event.objects.filter(code=code).first():
        return event
    WrongCode.objects.filter(tried_at__lte=since).delete()
    WrongCode.objects.get_or_create(address=address, code=code)
    request.session[TRIED] = [*mine, code]
    raise UnknownCode(_("No event has this code. Check it on the screen, or ask the organiser."))
