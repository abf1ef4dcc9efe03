"""Adding to the audit log. Record in the transaction that makes the change, so that neither is lost alone."""

from hub.accounts.models import Act, Agent, AuditEntry, User

Actor = User | Agent


def record(by: Actor, act: Act, subject: str = "", *details: str, person: User | None = None) -> None:
    """Give no free text: it could name someone, and would outlast their account."""
    actor, agent = (by, Agent.PERSON) if isinstance(by, User) else (None, by)
    AuditEntry.objects.create(
        agent=agent, actor=actor, act=act, person=person, subject=subject, details=list(details)
    )
