"""Large files in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from hub.errors import HubError
from hub.uploads.store import received


@extend_schema_field(
    {
        "anyOf": [
            {"type": "string", "format": "binary"},
            {
                "type": "string",
                "format": "uri-reference",
                "description": "A finished upload in /api/uploads/.",
            },
        ]
    }
)
class UploadField(serializers.FileField):
    """A file, or the address of a resumable upload."""

    def to_internal_value(self, data: Any) -> Any:
        try:
            return super().to_internal_value(received(data))
        except HubError as error:
            raise serializers.ValidationError(str(error)) from error
