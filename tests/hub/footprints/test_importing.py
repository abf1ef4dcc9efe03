import osmium
import pytest
import shapely

from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.progress import silent
from tests.play import box_in, geojson_file, osm_file, task_at


@pytest.mark.parametrize("suffix", [".osm", ".osm.pbf"])
def test_buildings_come_from_osm_with_its_licence(project, roofs, tmp_path, suffix):
    path = osm_file(tmp_path / f"town{suffix}", [*roofs[:20], shapely.box(5, 5, 5.001, 5.001)])
    assert import_footprints(project, path, silent) == [
        "Added 20 footprints.",
        "1 shape left out: outside the project's area.",
    ]
    first = project.footprints.get(source_id="way/1")
    assert first.geometry.hausdorff_distance(roofs[0]) < 1e-7
    assert (first.licence, first.attributes) == ("ODbL-1.0", {"building": "yes"})


def test_importing_again_updates_and_never_duplicates(project, roofs, tmp_path):
    import_footprints(project, osm_file(tmp_path / "a.osm", roofs[:10]), silent)
    moved = box_in(task_at(project, 0, 0), 1, 1)
    import_footprints(project, osm_file(tmp_path / "b.osm", [moved, *roofs[1:12]]), silent)
    assert project.footprints.count() == 12
    assert project.footprints.get(source_id="way/1").geometry.hausdorff_distance(moved) < 1e-7

    for _ in range(2):
        import_footprints(project, geojson_file(tmp_path / "c.geojson", roofs[1:13]), silent)
    assert project.footprints.count() == 13
    assert project.footprints.get(source_id="way/2").licence == "ODbL-1.0"


def test_a_file_saved_by_josm(project, tmp_path):
    """New objects have negative ids in falling order, and deleted ones stay in the file."""
    task = task_at(project, 0, 0)
    nodes, ways = [], []
    for way, action in [(1, "modify"), (2, "modify"), (3, "delete")]:
        corners = box_in(task, 12 * way, 5).exterior.coords[:4]
        nodes += [f'<node id="-{way}{n}" lon="{x:.9f}" lat="{y:.9f}"/>' for n, (x, y) in enumerate(corners)]
        refs = "".join(f'<nd ref="-{way}{n}"/>' for n in (0, 1, 2, 3, 0))
        ways.append(f'<way id="-{way}" action="{action}">{refs}<tag k="building" v="house"/></way>')
    (tmp_path / "josm.osm").write_text(f'<osm version="0.6" generator="JOSM">{"".join(nodes + ways)}</osm>')
    import_footprints(project, tmp_path / "josm.osm", silent)
    assert project.footprints.count() == 2


def test_a_file_from_overpass_lists_ways_before_their_nodes(project, tmp_path):
    corners = box_in(task_at(project, 0, 0), 5, 5).exterior.coords[:4]
    nodes = [f'<node id="{9 - n}" lon="{x:.7f}" lat="{y:.7f}"/>' for n, (x, y) in enumerate(corners)]
    refs = "".join(f'<nd ref="{n}"/>' for n in (9, 8, 7, 6, 9))
    way = f'<way id="4">{refs}<tag k="building" v="yes"/></way>'
    (tmp_path / "export.osm").write_text(f'<osm version="0.6"><note>ODbL</note>{way}{"".join(nodes)}</osm>')
    import_footprints(project, tmp_path / "export.osm", silent)
    assert project.footprints.get().source_id == "way/4"


def test_courtyards_keep_their_holes_and_broken_ways_are_reported(project, tmp_path):
    task = task_at(project, 1, 1)
    outer, inner = box_in(task, 10, 10, 30, 30), box_in(task, 20, 20, 10, 10)
    with osmium.SimpleWriter(tmp_path / "court.osm") as writer:
        for number, corner in enumerate([*outer.exterior.coords[:4], *inner.exterior.coords[:4]], 1):
            writer.add_node(osmium.osm.mutable.Node(id=number, location=corner))
        writer.add_way(osmium.osm.mutable.Way(id=1, nodes=[1, 2, 3, 4, 1]))
        writer.add_way(osmium.osm.mutable.Way(id=2, nodes=[5, 6, 7, 8, 5]))
        writer.add_way(osmium.osm.mutable.Way(id=3, nodes=[1, 2, 3], tags={"building": "yes"}))
        writer.add_way(osmium.osm.mutable.Way(id=4, nodes=[5, 6, 7, 8, 5], tags={"building": "no"}))
        members, tags = [("w", 1, "outer"), ("w", 2, "inner")], {"type": "multipolygon", "building": "school"}
        writer.add_relation(osmium.osm.mutable.Relation(id=7, members=members, tags=tags))
    report = import_footprints(project, tmp_path / "court.osm", silent)
    assert project.footprints.get(source_id="relation/7").geometry.area == pytest.approx(
        (outer - inner).area, rel=0.01
    )
    assert report == ["Added 1 footprint.", "1 shape skipped: not closed.", "Those skipped are way/3."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.osm.pbf", b"not a pbf at all", "could not be read as OpenStreetMap"),
        ("a.osm", b'<osm version="0.6"><node', "could not be read as OpenStreetMap"),
        ("a.osm", b'<osm version="0.6"></osm>', "holds no buildings"),
    ],
)
def test_bad_files_name_their_fault(project, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(HubError, match=cause):
        import_footprints(project, tmp_path / name, silent)


def test_an_extract_of_another_place_says_so(project, shared):
    with pytest.raises(HubError, match=r"does not overlap the project's area: it is near latitude 43\.7"):
        import_footprints(project, shared / "data/osm/monaco.osm.pbf", silent)
