import csv
import io

import numpy as np
import pyarrow
import pyarrow.parquet
import pyogrio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub import tables
from hub.errors import HubError
from hub.tables import read_table

CLEAN = "id,place,height,code\n1,Léogâne,3.5,007\n2,Jérémie,,337f\n3,Peña,1200.25,12\n"
ROWS = [
    {"id": 1, "place": "Léogâne", "height": 3.5, "code": "007"},
    {"id": 2, "place": "Jérémie", "code": "337f"},
    {"id": 3, "place": "Peña", "height": 1200.25, "code": "12"},
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, content):
    path = tmp_path / "survey.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path)


def test_a_table_reads_the_same_however_it_was_saved(tmp_path):
    for content in [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
        "sep=;\n" + EUROPEAN.replace("1200", "1.200"),
        CLEAN.replace("1200.25", '"1,200.25"').replace(",,", ",N/A,"),
        "Survey of 2021,,,\n\n" + CLEAN.replace(",", " , ").replace("\n2", "\n,,,\n2"),
        CLEAN.replace("\n3", "\nid,place,height,code\n3").replace(",,", ",-,"),
        CLEAN.replace(".5", ".5 m²").replace(".25", ".25 m²"),
        CLEAN.replace("\n1", "\n,,m,\n1") + "Total,,1203.75,\n",
    ]:
        table = read(tmp_path, content)
        assert (table.name, table.columns, table.rows) == ("survey.csv", list(ROWS[0]), ROWS), content


def test_other_alphabets(tmp_path):
    for text, encoding in [
        ("狄今泪僚", "utf-8"),
        ("Нижний Новгород и Ростов Великий", "cp1251"),
        ("é", "cp1252"),
    ]:
        assert read(tmp_path, f"id,place\n1,{text}\n".encode(encoding)).rows == [{"id": 1, "place": text}]


def test_workbooks_and_parquet(tmp_path):
    columns = {name: [row.get(name) for row in ROWS] for name in ROWS[0]}
    pyarrow.parquet.write_table(pyarrow.table({**columns, "geometry": [b"1"] * 3}), tmp_path / "a.parquet")
    arrays = [np.array(values, dtype) for values, dtype in zip(columns.values(), "iOdO", strict=True)]
    pyogrio.raw.write(tmp_path / "a.xlsx", None, arrays, list(columns), driver="XLSX")
    assert read_table(tmp_path / "a.parquet").rows == read_table(tmp_path / "a.xlsx").rows == ROWS


def test_names_and_types_go_by_column(tmp_path):
    table = read(tmp_path, ",Roof Age,Roof Age,damage,\n0,1,5,None,\n1,2,6,Total,\n2,old,7,None,\n")
    assert table.columns == ["column 1", "Roof Age", "Roof Age 2", "damage"]
    assert table.rows[0] == {"column 1": 0, "Roof Age": "1", "Roof Age 2": 5, "damage": "None"}
    assert table.notes == ["The column Roof Age is read as text, since it holds old."]
    assert (table.column("roof_age"), table.column("roof")) == ("Roof Age", None)


def test_refusals_name_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 3)
    for content, cause in [
        ('id,size\n1,"1,234"\n', "could mark decimals or thousands"),
        ("id,size\n1,2\n2,3,5\n", "row 3 has more values"),
        ('id,name\n1,"open\n2,b\n3,c\n', "row 2 is never closed"),
        ("id,size\n", "rows of values below it"),
        ("id\n1\n2\n3\n4\n", "too large"),
        (b"PK\3\4 cut short", "could not be read"),
        (b"PAR1 cut short", "could not be read"),
        (bytes(range(256)), "could not be read"),
    ]:
        with pytest.raises(HubError, match=cause):
            read(tmp_path, content)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.text('abé,;"|', min_size=1), st.floats(-1e9, 1e9)), min_size=1, max_size=6),
    st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path, rows, marks):
    text = io.StringIO()
    written = [(at, name, f"{size:.2f}".replace(".", marks[1])) for at, (name, size) in enumerate(rows)]
    csv.writer(text, delimiter=marks[0]).writerows([("id", "name", "size"), *written])
    expected = [{"id": at, "name": name, "size": round(size, 2)} for at, (name, size) in enumerate(rows)]
    assert read(tmp_path, text.getvalue()).rows == expected
