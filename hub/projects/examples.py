"""Pictures that show mappers what is meant."""

import io
import secrets
import warnings

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from hub.errors import HubError
from hub.projects.models import Example, Project
from hub.storage.files import discard, storing

MOST_EXAMPLES = 12
# Twice the width of the editor's panel, for sharp screens.
LONGEST_SIDE = 640


def add_example(project: Project, picture: UploadedFile, caption: str, is_right: bool = True) -> Example:
    if project.examples.count() >= MOST_EXAMPLES:
        raise HubError(
            _("A project may have %(most)s example pictures. Remove one first.") % {"most": MOST_EXAMPLES}
        )
    name = f"{project.folder}/examples/{secrets.token_hex(8)}.webp"
    with storing(name) as draft:
        draft.write_bytes(_reduced(picture))
    return project.examples.create(file=name, caption=caption, is_right=is_right)


def remove_example(example: Example) -> None:
    example.delete()
    discard(example.file)


def _reduced(upload: UploadedFile) -> bytes:
    """Small enough for a bad network, and without a photo's place and date."""
    buffer = io.BytesIO()
    try:
        with (
            warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning),
            Image.open(upload, formats=["JPEG", "PNG", "WEBP", "GIF"]) as opened,
        ):
            opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            ImageOps.exif_transpose(opened).convert("RGBA").save(buffer, "WEBP", quality=80)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise HubError(_("%(name)s has too many pixels. Crop it first.") % {"name": upload.name}) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise HubError(
            _("%(name)s is damaged, or is not a JPEG, PNG, WebP or GIF picture.") % {"name": upload.name}
        ) from error
    return buffer.getvalue()
