import json
from dataclasses import replace

import pandas as pd
import pytest

from matsci.errors import UserError
from matsci.formats.writing import write
from tests.marked import imported_schema, marked

PAPER = replace(
    marked(
        "=1+1\x0b [TiO2|Material] was [cooled|Step] to [-20 °C|Value] [overnight|Value].",
        *((1, "On", 0), (1, "At", 2), (1, "For", 3)),
    ),
    name="=A1",
    meta={"doi": "10.1000/x"},
)
SCHEMA = imported_schema(PAPER)
READERS = {".csv": pd.read_csv, ".xlsx": pd.read_excel, ".parquet": pd.read_parquet}


@pytest.mark.parametrize("suffix", READERS)
def test_the_name_of_the_file_chooses_the_kind_of_table(tmp_path, suffix):
    path = tmp_path / f"values{suffix}"
    report = write("values", [PAPER], SCHEMA, path)
    table = READERS[suffix](path)
    assert report.notes["values"] == len(table) == 2
    row = table.iloc[0]
    assert (row.doi, row.subject, row.relation) == ("10.1000/x", "cooled", "At")
    assert (row.si_min, row.si_max, row.si_unit, row.checked) == (253.15, 253.15, "K", True)
    # Read as a formula, the name would be lost.
    assert row.document == ("'=A1" if suffix == ".csv" else "=A1")
    assert table.si_min.isna().tolist() == [False, True]
    write("values", [], SCHEMA, path, overwrite=True)
    assert list(READERS[suffix](path).columns) == list(table.columns)


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"\.csv, \.xlsx, \.parquet, not as \.xls"):
        write("values", [PAPER], SCHEMA, tmp_path / "values.xls")
    assert not list(tmp_path.iterdir())


def test_materials_procedures_and_events(tmp_path):
    for name in ("materials", "procedures", "events"):
        write(name, [PAPER, PAPER], SCHEMA, tmp_path / name)
    assert pd.read_csv(tmp_path / "materials").composition.tolist() == ["Ti:1 O:2"] * 2
    paper, _ = json.loads((tmp_path / "procedures").read_bytes())
    (step,) = paper["steps"]
    assert step["materials"][0]["composition"] == {"Ti": 1, "O": 2}
    assert [each.get("si_min") for each in step["conditions"]] == [253.15, None]
    event, _ = map(json.loads, (tmp_path / "events").read_bytes().splitlines())
    trigger = event["trigger"]
    assert PAPER.text[trigger["start"] : trigger["end"]] == trigger["text"] == "cooled"
    assert [each["relation"] for each in event["arguments"]] == ["On", "At", "For"]
