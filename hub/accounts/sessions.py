"""Django's own sessions and users, which every request reads, by prepared queries."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from hub.accounts.models import User
from hub.prepared import now, prepared


@prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now()).only("session_data")


@prepared
def _users(key: int) -> QuerySet[User]:
    return User.objects.filter(pk=key)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        found = _sessions.first(self.session_key or "")
        if found is None:
            self._session_key = None
        return found


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        user = _users.first(user_id)
        return user if user and self.user_can_authenticate(user) else None
