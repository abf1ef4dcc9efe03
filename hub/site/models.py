from django.db import models


class Secret(models.Model):
    """The one row by which a process can tell whether it has the same secret key as the rest of the hub."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    fingerprint = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.fingerprint
