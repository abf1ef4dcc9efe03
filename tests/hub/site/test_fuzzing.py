"""Schemathesis against the OpenAPI schema, on a hub with real data: nothing may end in a 500.

FUZZ_CASES=40 makes a long run, with that many cases of each kind for each operation, and new ones each time.
"""

import collections
import contextlib
import copy
import json
import os
import random
import socket
import traceback
import uuid
from urllib.parse import quote, urlencode

import pytest
import schemathesis
from django.db import transaction
from django.test import Client
from hypothesis import Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.transport.serialization import Binary
from urllib3 import encode_multipart_formdata

from hub.geo.geojson import geometry_json
from tests.hub.site.busy import Busy
from tests.play import box_in

IS_LONG = "FUZZ_CASES" in os.environ
CASES = int(os.environ.get("FUZZ_CASES", "2"))
# What one database or the other cannot store, and which Schemathesis seldom or never makes.
AWKWARD = [
    *(
        "a\0b",
        "a\ud800",
        "",
        "9" * 5000,
        "0001-01-01T00:00:00+23:00",
        "9999-12-31T23:59:59-23:00",
        "NaN",
        "²",
    ),
    *(2**31, 2**63, -(10**30), 10**400, 1e308, float("nan"), float("inf"), -1, 0, None, True, [], {}, [[]]),
]
# Each is a project, and who asks.
ASKERS = [
    ("town", "organiser"),
    ("storm", "organiser"),
    ("town", "mapper"),
    ("storm", "mapper"),
    ("town", "validator"),
    ("survey", "organiser"),
    ("new", "organiser"),
    ("survey", "mapper"),
    ("town", "expert"),
    ("town", None),
]

schemathesis.serializer.alias("application/offset+octet-stream", "application/octet-stream")


@pytest.fixture
def no_network(monkeypatch):
    """Generated addresses must lead nowhere. The database is connected already, and no job is run."""

    def refuse(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "This test has no network")

    for name in ("getaddrinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr", "create_connection"):
        monkeypatch.setattr(socket, name, refuse)
    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, refuse)


def generated(operation, mode):
    cases = []

    @given(operation.as_strategy(mode))
    @settings(max_examples=CASES, phases=[Phase.generate], derandomize=not IS_LONG)
    def collect(case):
        cases.append(case)

    # An operation that takes nothing has no wrong input.
    with contextlib.suppress(Unsatisfiable):
        collect()
    return cases


def real_fields(hub, project):
    """Values that get past the checks which no schema can state."""
    held = project.tasks.filter(leases__ended=False, leases__purpose="map", is_batch=False).first()
    shape = box_in(held or hub.projects[0].tasks.first(), 20, 30)
    return {
        **dict.fromkeys(["geometry", "area", "about", "intersects", "within"], geometry_json(shape)),
        **dict.fromkeys(["source", "project", "event"], "town"),
        **dict.fromkeys(["comment", "text", "permission"], "Some words"),
        **dict.fromkeys(["url", "hub_url", "location", "catalog"], "https://nowhere.invalid/"),
        **dict.fromkeys(["date", "since", "until"], "2020-01-01"),
        "urls": ["https://nowhere.invalid/a.tif"],
        "file": Binary((hub.folder / "d.geojson").read_bytes()),
        "attributes": {"building": "yes"},
        "verdict": "fix",
        "key": str(uuid.UUID(int=1)),
        "licence": "CC0-1.0",
        "at": list(shape.centroid.coords[0]),
        "class_name": project.recipe.classes[0].name,
        "footprint": project.footprints.values_list("pk", flat=True).first(),
        "projects": ["town"],
        "recipe": "buildings",
        "person": hub.people["mapper"].pk,
        "version": 1,
        "starts_at": "2030-01-01T00:00:00Z",
        "ends_at": "2030-01-02T00:00:00Z",
    }


def with_real(value, real):
    if isinstance(value, dict):
        return {key: real[key] if key in real else with_real(each, real) for key, each in value.items()}
    return [with_real(each, real) for each in value] if isinstance(value, list) else value


def places_in(value):
    """The keys that lead to each part. Of a list, only the first item counts."""
    keys = value if isinstance(value, dict) else range(len(value[:1])) if isinstance(value, list) else []
    for key in keys:
        yield (key,)
        yield from ((key, *rest) for rest in places_in(value[key]))


def replaced(value, place, new):
    if not place:
        return new
    changed = copy.copy(value)
    changed[place[0]] = replaced(value[place[0]], place[1:], new)
    return changed


def as_bytes(value):
    value = str(value) if isinstance(value, uuid.UUID) else value
    if isinstance(value, Binary):
        return value.data
    return (value if isinstance(value, str) else json.dumps(value, default=str)).encode(
        errors="surrogatepass"
    )


class Fuzzer:
    def __init__(self, hub):
        self.hub, self.dice, self.client = hub, random.Random(None if IS_LONG else 0), Client()
        self.real = {project.slug: real_fields(hub, project) for project in hub.projects}
        self.statuses, self.faults, self.swept = collections.defaultdict(collections.Counter), {}, set()

    def run(self, case):
        """As it was generated, and then with real values."""
        for slug, role in [self.dice.choice(ASKERS[:2]), self.dice.choice(ASKERS)]:
            values = self.hub.values_for(case.path, slug)
            if "{lease_id}" in case.path and role == "organiser":
                role = "validator" if "/review/" in case.path else "mapper"
                leases = self.hub.people[role].leases.filter(ended=False, task__project__slug=slug)
                values["lease_id"] = leases.values_list("pk", flat=True).first()
            parts = {
                "path": {name: values.get(name, 0) for name in case.path_parameters or {}},
                "query": dict(case.query or {}),
                "body": case.body,
            }
            self.sweep(case, role, parts)
            if (body := with_real(case.body, self.real[slug])) != case.body:
                self.sweep(case, role, parts | {"body": body})

    def sweep(self, case, role, parts):
        """Put awkward values in each place of a request, the first time that it gets this far."""
        status = self.send(case, role, parts)
        if status in (401, 403, 404) or (status >= 400 and not IS_LONG):
            return
        for place in places_in(parts):
            key = case.operation.label, case.media_type, status, place
            if len(place) > 1 and key not in self.swept and (status < 400 or place[1] in self.real["town"]):
                self.swept.add(key)
                for value in AWKWARD if IS_LONG else self.dice.sample(AWKWARD, 2):
                    self.send(case, role, replaced(parts, place, value))

    def send(self, case, role, parts):
        address = case.path.format(
            **{name: quote(as_bytes(each), "") for name, each in parts["path"].items()}
        )
        address += "?" + urlencode(parts["query"], doseq=True, errors="surrogatepass")
        data, kind = self.body_of(case.media_type, parts["body"])
        headers = {name: str(each) for name, each in (case.headers or {}).items()} | {
            "Tus-Resumable": "1.0.0"
        }
        headers["Authorization"] = f"Bearer {self.hub.keys[role]}" if role else ""
        # Each request finds the database as it was.
        with transaction.atomic():
            try:
                reply = self.client.generic(case.method, address, data, kind, headers=headers)
                reply.getvalue()
                status = reply.status_code
                assert status < 500
            except Exception as error:  # noqa: BLE001
                status, frames = 500, traceback.extract_tb(error.__traceback__)
                last = [each for each in frames if "/lib/python" not in each.filename][-1]
                where = f"{case.operation.label}: {type(error).__name__} at {last.filename}:{last.lineno}"
                self.faults.setdefault(where, f"{error!a:.200}: {address:.200} {data!a:.500}")
            transaction.set_rollback(True)
        self.statuses[case.operation.label][status] += 1
        return status

    def body_of(self, kind, body):
        """Schemathesis's own serialisers refuse some of the awkward values."""
        if kind is None:
            return b"", "application/json"
        if "json" in kind:
            return json.dumps(body, default=str), kind
        if not isinstance(body, dict):
            return as_bytes(body), kind
        fields = [
            (as_bytes(name), each)
            for name, value in body.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        if "multipart" not in kind:
            return urlencode([(name, as_bytes(each)) for name, each in fields]), kind
        file = "a." + self.dice.choice(["geojson", "csv", "tif", "zip", "osm"])
        return encode_multipart_formdata(
            [(name, (file if isinstance(each, Binary) else None, as_bytes(each))) for name, each in fields]
        )


def test_no_request_ends_in_a_server_error(db, no_network, client, town, tmp_path):
    fuzzer, schema = (
        Fuzzer(Busy(town, tmp_path)),
        schemathesis.openapi.from_dict(client.get("/api/schema/").json()),
    )
    # Deleted files stay deleted, so that comes last.
    operations = sorted(
        (each.ok() for each in schema.get_all_operations()), key=lambda each: each.method == "delete"
    )
    cases = [case for each in operations for mode in GenerationMode for case in generated(each, mode)]
    for case in cases:
        fuzzer.run(case)
    total = sum(fuzzer.statuses.values(), collections.Counter())
    never = [label for label, seen in fuzzer.statuses.items() if min(seen) >= 400]
    print(
        f"{len(operations)} operations, {len(cases)} cases, {total.total()} requests: {sorted(total.items())}"
    )
    print("Never accepted:", *never, sep="\n")
    if fuzzer.faults:
        pytest.fail("\n".join(f"{where}: {what}" for where, what in fuzzer.faults.items()), pytrace=False)
    assert len(never) < len(operations) / 3
