from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from tests.hub.site.test_permissions import routes


def test_the_schema_is_valid_and_covers_the_api(client, db):
    schema = client.get("/api/schema/").json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    described = [path for path in schema["paths"] if path.startswith("/api/")]
    assert len(described) == len([route for route in routes() if route.startswith("api/")]) - 2
