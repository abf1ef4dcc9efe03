import pytest

from hub.errors import HubError
from hub.imagery.describing import describe_imagery
from hub.imagery.models import Imagery
from stac_export.building.terms import terms_for
from tests.stac_export.releasing import add_champion, all_labels, publish, stored_files

BY, NC, NC_SA, ODBL = "CC-BY-4.0", "CC-BY-NC-4.0", "CC-BY-NC-SA-4.0", "ODbL-1.0"


@pytest.mark.parametrize(
    ("imagery", "labels", "expected"),
    [
        (BY, [], [BY]),
        (BY, ["CC0-1.0"], ["CC0-1.0"]),
        (BY, ["CC0-1.0", BY], [BY]),
        (BY, [BY, ODBL], [ODBL]),
        (NC, [BY], [NC]),
        (NC_SA, [BY], [NC_SA]),
        (NC, [BY, ODBL], [NC, ODBL]),
    ],
)
def test_licences_follow_the_data(imagery, labels, expected):
    assert terms_for([Imagery(licence=imagery)], labels, public=True).label_licences == expected


@pytest.mark.parametrize("licence", ["", "LicenseRef-proprietary", "CC-BY-ND-4.0", "CC-BY-NC-ND-4.0"])
def test_imagery_that_may_not_be_passed_on_is_in_private_releases_only(licence):
    imagery = Imagery(licence=licence)
    assert [terms_for([imagery], [BY], public).with_imagery for public in (True, False)] == [False, True]


def test_labels_that_may_not_be_passed_on_cannot_be_public():
    with pytest.raises(HubError, match="Publish a private release instead"):
        terms_for([Imagery(licence=BY)], [BY, "LicenseRef-proprietary"], public=True)


def test_a_public_release_says_that_it_left_out_imagery_of_unknown_licence(worked, anyone):
    describe_imagery(worked, licence="")
    release = publish(worked)

    assert "The imagery is left out of this public release, because its licence is unknown." in release.notes
    assert "The imagery is left out" in worked.jobs.first().message
    assert not [path for path in stored_files(release) if path.name == "image.tif"]
    assert anyone.get("/stac/datasets/town_v1").json()["collections"] == [
        {"id": "town_v1_labels", "types": ["labels"]}
    ]
    assert b"_source" not in anyone.get("/stac/search").content + anyone.get("/stac/collections").content


def test_non_commercial_terms_and_credit_reach_every_document(worked, anyone):
    describe_imagery(worked, licence=NC, credit="Kites Ltd")
    add_champion(worked)
    release = publish(worked)

    collections = anyone.get("/stac/collections").json()["collections"]
    items = [item["properties"] for item in anyone.get("/stac/search").json()["features"]]
    labels = [label["properties"] for label in all_labels(release)]
    assert {each["license"] for each in collections + items + labels} == {NC}
    assert collections[0]["providers"] == [{"name": "Kites Ltd", "roles": ["licensor"]}]
    assert collections[0]["trainathon:date_is_assumed"] is True
