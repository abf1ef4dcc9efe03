"""A room of simulated people at work on one project, through the API."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from rest_framework.test import APIClient

from benchmarks.people import KINDS, Mapper
from hub.accounts.models import Role
from hub.accounts.people import create_key, create_team_member
from hub.projects.models import Project

SEEN_SHARE = 0.2
ERRS = {"review": 0.1, "audit": 0.03}
GOLD_TASKS = 5
Given = dict[str, Any]


class Room:
    def __init__(self, project: Project, seed: int) -> None:
        random.seed(seed)
        self.project, self.dice = project, np.random.default_rng(seed)
        self.mappers = [
            (Mapper(kind, self.dice), self._client(Role.MAPPER, n)) for n, kind in enumerate(KINDS)
        ]
        self.validators = [self._client(Role.VALIDATOR, number) for number in range(3)]
        self.expert = self._client(Role.EXPERT, 0)
        self.submitted = self.reviews = self.audits = self.gold = 0

    def claim(self, client: APIClient, **wish: object) -> Given | None:
        reply = client.post(f"/api/projects/{self.project.slug}/claim/", wish)
        return None if reply.status_code == 409 else self._checked(reply)

    def send(self, client: APIClient, given: Given, action: str, **body: object) -> Given:
        return self._checked(client.post(f"{given['lease']['url']}{action}/", body))

    def play(
        self, answer: Callable[[Mapper, APIClient, Given], None], after_each: Callable[[], object]
    ) -> None:
        """Mappers take turns at random, until none can get a task and `after_each` finds nothing to do."""
        idle: set[int] = set()
        while len(idle) < len(self.mappers):
            number = int(self.dice.choice(sorted(set(range(len(self.mappers))) - idle)))
            mapper, client = self.mappers[number]
            if given := self.claim(client):
                answer(mapper, client, given)
                mapper.done += 1
            else:
                idle.add(number)
            if after_each():
                idle.clear()

    def validate(self, is_bad: Callable[[Given], bool], task: int | None = None) -> Given | None:
        """One review, if the validators have not had their share. They return what seems bad to them."""
        client = self.validators[self.reviews % len(self.validators)]
        given = self.reviews + 1 <= SEEN_SHARE * self.submitted and self.claim(
            client, purpose="review", task=task
        )
        if not given:
            return None
        self.reviews += 1
        returns = is_bad(given) != (self.dice.random() < ERRS["review"])
        self.send(client, given, "review", verdict="return" if returns else "accept", comment="Look again.")
        return given

    def audit(self, is_bad: Callable[[Given], bool]) -> None:
        """The expert keeps up with what is sent to them, and makes gold of the first tasks they confirm."""
        while given := self.claim(self.expert, purpose="audit"):
            self.audits += 1
            seems_bad = is_bad(given) != (self.dice.random() < ERRS["audit"])
            agrees = seems_bad == (given["review"]["verdict"] == "return")
            self.send(
                self.expert, given, "review", verdict="confirm" if agrees else "overturn", comment="No."
            )
            if not seems_bad and self.gold < GOLD_TASKS and len(given["labels"]) >= 10:
                self.gold += 1
                self.expert.put(
                    f"/api/projects/{self.project.slug}/tasks/{given['task']['id']}/gold/", {"is_gold": True}
                )

    def _client(self, role: Role, number: int) -> APIClient:
        client = APIClient(SERVER_NAME="localhost")
        client.default_format = "json"
        user = create_team_member(f"{self.project.slug}-{role}-{number}", role)
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_key(user)}")
        return client

    def _checked(self, reply: Any) -> Given:
        assert reply.status_code == 200, reply.content
        return reply.json()
