import json
import shutil

from typer.testing import CliRunner

from cli.main import build
from db import accounts, models, settings, users
from db.requests import Train
from tests.projects import add, document
from workers.runner import run_now

PASSWORD = "a long enough phrase"


def matsci(*arguments, status=0, **options):
    words = list(map(str, arguments))
    result = CliRunner().invoke(build(words[:1]), words, catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.stdout.strip()


def verdicts(folder, status):
    findings = json.loads(matsci("doctor", folder, "--json", status=status))
    return {each["subject"]: each["verdict"] for each in findings}


def test_accounts_are_managed_from_the_terminal(project):
    folder = project.folder
    matsci("users", "add", folder, "second", "--role", "reviewer", input=f"{PASSWORD}\n")
    assert users.check_password(project, "second", PASSWORD).role == "reviewer"
    assert matsci("users", "add", folder, "third", "--invite").startswith("/join?code=")
    token = matsci("users", "token", folder, "SECOND", "--label", "Nightly")
    matsci("users", "role", folder, "second", "admin")
    assert accounts.holder_of(project, token).role == "admin"
    matsci("users", "disable", folder, "third")
    listed = matsci("users", "list", folder)
    assert "Nightly" in listed and "disabled" in listed and token not in listed


def test_doctor_finds_a_lost_model_and_a_backup_brings_it_back(project, encoder, tmp_path):
    settings.change(project, encoder=str(encoder))
    add(project, [document("paper", "The TiO2 was dried.", [("TiO2", "Material")])])
    run_now(project, Train())
    restored = tmp_path / "restored"
    matsci("restore", restored, matsci("backup", project.folder))
    found = verdicts(restored, status=0)
    assert set(found) == {"disk", "database", "backups", "jobs", "gpu", "encoder", "models"}
    shutil.rmtree(restored / "models" / models.require_serving(project).folder)
    assert verdicts(restored, status=1) == found | {"models": "problem"}


def test_doctor_reports_a_database_that_does_not_open(tmp_path):
    (tmp_path / "project.db").write_bytes(b"Not a database at all." * 100)
    assert verdicts(tmp_path, status=1)["database"] == "problem"
