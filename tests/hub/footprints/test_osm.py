import bz2
import gzip
import json
import zipfile

import osmium
import psutil
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.footprints.osm import files, stream
from hub.progress import silent
from tests.mock_overpass import TIMED_OUT, reply
from tests.osm_data import Map, osm_things
from tests.play import box_in, osm_file, task_at


def test_the_grid_of_osm_testdata(shared):
    folder = shared / "data/osm/grid"
    cases = [
        each
        for case in json.loads((folder / "tests.json").read_text())
        for each in case.get("areas", {}).get("default", ())
    ]
    read = {key: osm_things(folder / "all.osm", key) for key in ("landuse", "natural", "building", "test:id")}
    for case in cases:
        name, tags = f"{case['from_type']}/{case['from_id']}", case.get("tags", {})
        things, account = read[next((key for key in read if key in tags), "test:id")]
        shapes = {name: shape for name, shape, _tags in things}
        if case["wkt"] == "INVALID":
            assert name in set(account.broken) - set(shapes), name
        else:
            assert shapes[name].is_valid, name
            assert shapes[name].equals(shapely.from_wkt(case["wkt"])), name
    expected = {f"{each['from_type']}/{each['from_id']}" for each in cases}
    assert {name for key in ("natural", "building") for name, *_ in read[key][0]} <= expected
    assert len(cases) > 100


@pytest.mark.parametrize("place", ["helsinki", "monaco"])
def test_a_real_extract_gives_what_osmium_assembles(shared, place, monkeypatch):
    monkeypatch.setattr(stream, "NODE_BLOCKS", 1)
    path, factory = shared / f"data/osm/{place}.osm.pbf", osmium.geom.WKBFactory()
    areas = osmium.FileProcessor(path).with_areas().with_filter(osmium.filter.KeyFilter("building"))
    theirs = {
        f"{'way' if each.from_way() else 'relation'}/{each.orig_id()}": (
            shapely.from_wkb(factory.create_multipolygon(each)),
            dict(each.tags),
        )
        for each in areas
        if each.is_area() and each.num_rings()[0] and each.tags["building"] != "no"
    }
    things, _account = osm_things(path, "building")
    assert sorted(name for name, *_ in things) == sorted(theirs)
    assert all(
        shape.equals(theirs[name][0]) and theirs[name][1].items() <= tags.items()
        for name, shape, tags in things
    )
    assert not [each for each in psutil.Process().open_files() if "scratch" in each.path]


@settings(max_examples=15)
@given(st.permutations(range(1, 7)), st.text(st.characters(categories=["L", "P", "S", "Zs"]), max_size=8))
def test_any_order_and_any_text(tmp_path_factory, order, text):
    path = tmp_path_factory.mktemp("osm") / "a.pbf"
    boxes = {number: shapely.box(number, 0, number + 0.5, 1) for number in order}
    with osmium.SimpleWriter(path) as writer:
        for number, box in boxes.items():
            refs = [10 * number + each for each in (0, 1, 2, 3, 0)]
            writer.add_way(osmium.osm.mutable.Way(id=number, nodes=refs, tags={f"k{text}": f"v{text}"}))
            for ref, corner in zip(refs, box.exterior.coords[:4], strict=False):
                writer.add_node(osmium.osm.mutable.Node(id=ref, location=corner))
    things, _account = osm_things(path, f"k{text}", area=shapely.box(0, 0, 4.7, 1))
    assert {name: (shape, tags) for name, shape, tags in things} == {
        f"way/{number}": (boxes[number], {f"k{text}": f"v{text}"}) for number in range(1, 5)
    }


def test_a_way_in_a_courtyard_is_its_own_and_an_outer_way_is_not(tmp_path):
    osm = Map()
    osm.way(1, shapely.box(0, 0, 3, 3), building="yes")
    osm.way(2, shapely.box(1, 1, 2, 2), building="kiosk")
    osm.way(3, shapely.Polygon([(4, 0), (5, 1), (5, 0), (4, 1)]), building="yes")
    osm.way(4, shapely.box(179.9, 0, -179.9, 1), building="yes")
    for tags in ({"building": "yes"}, {}):
        osm.multipolygon(1, [1], [2], **tags)
        things, account = osm_things(osm.save(tmp_path / "a.osm"), "building")
        areas = {name: round(shape.area, 6) for name, shape, _tags in things}
        assert (areas, account.broken) == ({"relation/1": 8, "way/2": 1, "way/4": 0.2}, ["way/3"])


def test_any_wrapping_and_any_name(project, roofs, tmp_path):
    xml, pbf = (osm_file(tmp_path / name, roofs[:3]).read_bytes() for name in ("a.osm", "a.pbf"))
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("town/town.osm.pbf", pbf)
        archive.writestr("README.txt", "Exported")
    wrapped = {
        "a.osm.gz": gzip.compress(xml),
        "a.osm.bz2": bz2.compress(xml),
        "interpreter": xml,
        "b.osm": pbf,
    }
    for name, content in wrapped.items():
        (tmp_path / name).write_bytes(content)
    assert import_footprints(project, tmp_path / "export.zip", silent) == ["Added 3 footprints."]
    for name in wrapped:
        assert import_footprints(project, tmp_path / name, silent)[1:] == ["3 shapes known already."]
    assert project.footprints.filter(geometry__intersects=roofs[1].centroid).get().source_id == "way/2"


def test_a_file_removes_only_what_it_draws_over_unless_it_is_whole(project, tmp_path):
    task, osm = task_at(project, 0, 0), Map()
    osm.way(1, box_in(task, 5, 5, 30, 8), building="yes")
    osm.way(2, box_in(task, 5, 30), building="yes")
    import_footprints(project, osm.save(tmp_path / "a.osm"), silent)
    osm = Map()
    for number in range(3):
        osm.way(3 + number, box_in(task, 5 + 10 * number, 5, 10, 8), building="yes")
    assert import_footprints(project, osm.save(tmp_path / "b.osm"), silent) == [
        "Added 3 footprints.",
        "Removed 1 footprint that OpenStreetMap no longer has.",
        "Kept 1 footprint from OpenStreetMap that this file lacks, since it may cover only a part.",
    ]
    import_footprints(project, tmp_path / "b.osm", silent, whole=True)
    assert sorted(project.footprints.values_list("source_id", flat=True)) == ["way/3", "way/4", "way/5"]


def test_damaged_unfinished_and_huge_files(roofs, tmp_path, monkeypatch):
    xml, pbf = (osm_file(tmp_path / name, roofs[:9]).read_bytes() for name in ("a.osm", "a.pbf"))
    entity = b'<!DOCTYPE osm [<!ENTITY e SYSTEM "a.osm">]><osm version="0.6">&e;</osm>'
    with files.writing(tmp_path / "plain.pbf", files.PLAIN_PBF) as writer:
        osmium.apply(tmp_path / "a.pbf", writer)
    monkeypatch.setattr(files, "MOST_GIGABYTES", 1e-3)
    for content, cause in [
        (pbf[:-9], "cut short"),
        (pbf[:-30] + bytes(30), "damaged"),
        ((tmp_path / "plain.pbf").read_bytes().replace(b"yes", b"\xff\xffs"), "damaged"),
        (xml.replace(b'lat="', b'lat="north '), "damaged"),
        (gzip.compress(xml)[:-40], "cut short"),
        (b"BZh9 and so on", "damaged"),
        (entity, "could not be read"),
        (
            reply(f"<remark> {TIMED_OUT} </remark>").encode(),
            'did not finish b.osm: Query timed out in "query"',
        ),
        (gzip.compress(b" " * 2_000_000), "holds more than"),
    ]:
        (tmp_path / "b.osm").write_bytes(content)
        with pytest.raises(HubError, match=cause):
            osm_things(tmp_path / "b.osm", "building")
