from django.db import models


class SavedRecipe(models.Model):
    """A recipe that an organiser made. A project copies its text, and so outlives any change to it."""

    name = models.SlugField(unique=True)
    source = models.TextField()

    def __str__(self) -> str:
        return self.name
