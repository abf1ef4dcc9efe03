from django.db import models

from hub.accounts.models import User


class Introduction(models.Model):
    """Someone has been shown a practice task, whether or not they finished it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="introductions")
    lesson = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson"], name="one_introduction_per_lesson")]

    def __str__(self) -> str:
        return f"{self.user} has met {self.lesson}"
