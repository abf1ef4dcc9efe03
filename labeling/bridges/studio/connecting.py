"""Giving a project a twin in Label Studio, with the hub as its ML backend."""

import base64
import contextlib
import re
import secrets
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from hub.accounts.models import User, digest, new_token
from hub.encryption import encrypt
from hub.errors import Conflict, HubError
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Policy, Project
from labeling.bridges.models import Studio
from labeling.bridges.studio.client import NotThere, StudioRefused, talking_to
from labeling.bridges.studio.holds import holds_of
from labeling.bridges.studio.interface import instructions, label_config
from labeling.bridges.studio.predictions import NAME

BACKEND_USER = "label-studio"
LONGEST_TITLE = 50


def studio_of(project: Project) -> Studio:
    studio = Studio.objects.filter(project=project).first()
    if studio is None:
        raise Conflict(_("%(project)s is not connected to Label Studio yet.") % {"project": project})
    return studio


def require_suitable(project: Project) -> None:
    require_tasks(project)
    if project.recipe.shape != "outline":
        raise Conflict(_("Only outlines can be mapped in Label Studio."))
    if project.policy == Policy.CONSENSUS:
        raise Conflict(_("A project that is checked by consensus cannot be mapped in Label Studio."))


def connect(project: Project, url: str, api_key: str, hub_url: str, is_operators: bool = False) -> Studio:
    """Connecting again to the same server keeps the twin, and renews the token and the ML backend."""
    require_suitable(project)
    url, hub_url, api_key = _address(url), _address(hub_url), api_key.strip()
    if not re.fullmatch(r"[\w.-]{1,2000}", api_key, re.ASCII):
        raise HubError(_("That is not an access token. Copy it from Account & Settings in Label Studio."))
    studio = Studio.objects.filter(project=project).first() or Studio(project=project, url=url)
    if studio.url != url:
        raise Conflict(_("This project is connected to %(url)s. Disconnect it first.") % {"url": studio.url})
    studio.encrypted_token, studio.hub_url = encrypt(api_key), hub_url
    studio.is_operators |= is_operators
    if not (studio.pk and _is_there(studio)):
        studio.remote_id = _make_twin(studio)
    secret = new_token()
    studio.secret_digest, studio.is_backend = digest(secret), False
    # Label Studio calls the hub while it adds the backend, so this must be stored first.
    with transaction.atomic():
        if not studio.pk:
            studio.account = _new_account()
        studio.save()
    # By default it refuses an address on a local network. Sending and fetching work without the backend.
    with contextlib.suppress(StudioRefused):
        _add_backend(studio, secret)
        studio.is_backend = True
        studio.save(update_fields=["is_backend"])
    return studio


@transaction.atomic
def disconnect(project: Project) -> int:
    """Free the sent tasks and count them. Label Studio is not asked, so this works when it is gone."""
    project.lock()
    studio = studio_of(project)
    freed = holds_of(studio).update(ended=True)
    studio.delete()
    return freed


def _address(text: str) -> str:
    text = text.strip().rstrip("/")
    with contextlib.suppress(ValueError):
        parts = urlsplit(text)
        is_plain = len(text) <= 200 and text.isprintable() and not re.search(r"[\s@?#]", text)
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text
    raise HubError(_("Give a plain address, such as %(example)s.") % {"example": "http://192.168.1.20:8080"})


def _is_there(studio: Studio) -> bool:
    with contextlib.suppress(NotThere), talking_to(studio) as client:
        return bool(client.projects.get(studio.remote_id))
    return False


def _make_twin(studio: Studio) -> int:
    project = studio.project
    with talking_to(studio) as client:
        twin = client.projects.create(
            title=f"{NAME}: {project.name}"[:LONGEST_TITLE],
            label_config=label_config(project.recipe),
            expert_instruction=instructions(project),
            show_instruction=True,
            show_collab_predictions=True,
            # An empty task is an answer too.
            enable_empty_annotation=True,
        )
        return TypeAdapter(int).validate_python(getattr(twin, "id", None))


def _new_account() -> User:
    """Nobody can sign in to it. It is always new, since a volunteer could have taken any fixed name."""
    account = User(username=f"label-studio-{secrets.token_hex(3)}")
    account.set_unusable_password()
    account.save()
    return account


def _add_backend(studio: Studio, secret: str) -> None:
    webhook = studio.hub_url + reverse("studio-webhook", args=[studio.pk])
    credentials = base64.b64encode(f"{BACKEND_USER}:{secret}".encode()).decode()
    hook: dict[str, Any] = {
        "headers": {"Authorization": f"Basic {credentials}"},
        "actions": ["ANNOTATION_CREATED", "ANNOTATION_UPDATED"],
        "send_for_all_actions": False,
        "send_payload": True,
        "is_active": True,
    }
    with talking_to(studio) as client:
        for old in client.ml.list(project=studio.remote_id):
            if old.title == NAME:
                client.ml.delete(old.id)
        client.ml.create(
            project=studio.remote_id,
            title=NAME,
            url=webhook.removesuffix("/webhook"),
            auth_method="BASIC_AUTH",
            basic_auth_user=BACKEND_USER,
            basic_auth_pass=secret,
        )
        # It makes a webhook for each backend by itself, but without the backend's password.
        for old in client.webhooks.list(project=str(studio.remote_id)):
            if old.url.endswith(webhook.removeprefix(studio.hub_url)):
                client.webhooks.delete(old.id)
        client.webhooks.create(project=studio.remote_id, url=webhook, **hook)
