import pytest

from stac_export.harvesting.sources import add_source
from stac_export.static_catalog import export_catalog
from tests.stac_export.harvesting.catalogs import write_mlhub
from tests.stac_export.releasing import publish
from tests.web import serving


@pytest.fixture
def folder(worked, tmp_path):
    """A release of three chips, as a static catalog."""
    export_catalog(publish(worked), tmp_path / "catalog")
    return tmp_path / "catalog"


@pytest.fixture
def dataset(folder):
    return add_source(str(folder), by_operator=True).datasets.get()


@pytest.fixture
def mlhub(db, town, roofs, tmp_path):
    return write_mlhub(tmp_path / "mlhub", town, roofs)


@pytest.fixture
def site(tmp_path, settings):
    """Serves the test's folder, from an address that the operator has allowed."""
    with serving(tmp_path) as server:
        settings.ALLOWED_SOURCES = [server.address]
        yield server
