"""A GeoJSON file again as a GeoPackage, a batch at a time."""

from pathlib import Path

from pyogrio import raw

BATCH = 5000


def write_geopackage(source: Path, target: Path) -> None:
    with raw.open_arrow(source, batch_size=BATCH, return_fids=True) as (facts, batches):
        raw.write_arrow(
            batches,
            target,
            layer=target.stem,
            driver="GPKG",
            geometry_name=facts["geometry_name"] or "wkb_geometry",
            geometry_type=facts["geometry_type"],
            layer_options={"FID": facts["fid_column"]},
            crs="EPSG:4326",
        )
