import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

import matsci
from db import settings
from db.packages import Package
from db.requests import Train
from matsci.errors import UserError
from matsci.recipes import RECIPES
from tests.heating import HEATED, heated
from tests.projects import add
from tests.tiny import shortened
from workers.runner import run_now


def test_an_exported_model_works_with_no_project_and_no_encoder(
    project, encoder, tmp_path, monkeypatch
):
    own = shutil.copytree(encoder, tmp_path / "own-encoder")
    settings.change(project, encoder=str(own))
    monkeypatch.setitem(RECIPES, "quick", shortened("quick", 80))
    with pytest.raises(UserError, match="No model"):
        run_now(project, Package(str(tmp_path / "model.zip")))
    add(project, [heated(f"p{degrees}", "TiO2", degrees) for degrees in range(400, 900, 50)])
    run_now(project, Train())
    run_now(project, Package(str(tmp_path / "model.zip")))
    with pytest.raises(UserError, match="already exists"):
        run_now(project, Package(str(tmp_path / "model.zip")))
    with pytest.raises(UserError, match="Unpack it"):
        matsci.load(tmp_path / "model.zip")
    zipfile.ZipFile(tmp_path / "model.zip").extractall(tmp_path / "elsewhere")
    shutil.rmtree(own)
    shutil.rmtree(project.models)

    folder = tmp_path / "elsewhere" / "model"
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert "10 checked sentences" in card and "own-encoder" in card and str(tmp_path) not in card
    model = matsci.load(folder)
    found = model.extract({"x": HEATED.format("TiO2", 500), "empty": ""})
    (row,) = found.to_pandas().itertuples()
    assert (row.document, row.subject, row.si_min, row.checked) == ("x", "calcined", 773.15, False)
    assert 0 < row.confidence <= 1
    assert found.to_pandas("spans").text.tolist() == ["TiO2", "calcined", "500", "°C"]
    assert len(found.to_pandas("relations")) == 3
    assert found.to_pandas("materials").elements.tolist() == ["Ti O"]
    assert [step["operation"] for step in found.procedures()["x"]] == ["calcined"]
    assert len(model.extract("One text. Not its letters.")) == 1
    assert model.extract([]).to_pandas().empty
    with pytest.raises(UserError, match="Text b is nan"):
        model.extract(pd.Series({"a": "Text.", "b": float("nan")}))


def test_importing_the_package_loads_nothing_heavy():
    check = "import matsci, sys; sys.exit(bool({'torch', 'pandas', 'pint'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
