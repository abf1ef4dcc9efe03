"""A table's rows as Parquet."""

from pathlib import Path

from labeling.tables.exporting import Sheet


def write_parquet(path: Path, sheet: Sheet) -> dict[str, str]:
    """Gives each column's type."""
    import pyarrow
    import pyarrow.parquet

    def typed(values: tuple[object, ...]) -> pyarrow.Array:
        given = [each for each in values if each is not None]
        if given and not any(isinstance(each, str) for each in given):
            return pyarrow.array(values)
        return pyarrow.array([None if each is None else str(each) for each in values], pyarrow.string())

    table = pyarrow.table(list(map(typed, zip(*sheet.rows, strict=True))), names=sheet.header)
    pyarrow.parquet.write_table(table, path)
    return {each.name: str(each.type) for each in table.schema}
