import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest

from db import accounts, backups, corpus, health, jobs, moving, settings, upgrades
from db.backups import Backup
from db.opening import open_project
from matsci.errors import UserError
from tests.papers_to_triage import asked_of, mark
from tests.projects import OWNER, add, document, save, sentences
from workers.runner import run_next, run_now

MATERIAL = [("TiO2", "Material")]
REBUILD = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9000", "{last}"
def upgrade():
    with op.batch_alter_table("documents", recreate="always") as documents:
        documents.add_column(sa.Column("added", sa.Text))
    {ending}
"""


def fill(project, count=3):
    add(project, [document(f"p{n}", f"Batch {n} of TiO2 was dried.") for n in range(count)])
    save(project, sentences(project)[0], MATERIAL)


def back_up(project):
    return project.backups / run_now(project, Backup()).name


def labelled(folder):
    with closing(open_project(folder)) as project:
        assert health.database_problems(project) == []
        return corpus.progress(project).labelled


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def add_migration(tmp_path, monkeypatch, ending=""):
    migrations = shutil.copytree(upgrades.MIGRATIONS, tmp_path / "migrations")
    script = REBUILD.format(last=upgrades.VERSIONS[-1], ending=ending)
    (migrations / "versions" / "9000_next.py").write_text(script)
    monkeypatch.setattr(upgrades, "MIGRATIONS", migrations)
    monkeypatch.setattr(upgrades, "VERSIONS", [*upgrades.VERSIONS, "9000"])


def test_a_backup_taken_among_saves_holds_all_that_came_before(project, tmp_path):
    fill(project, 40)
    first, *rest = sentences(project)
    session = accounts.start_session(project, OWNER)
    saving = threading.Thread(target=lambda: [save(project, each, MATERIAL) for each in rest])
    saving.start()
    before = corpus.progress(project).labelled
    archive = back_up(project)
    saving.join()
    assert moving.restore(archive, tmp_path / "restored") is None
    assert before <= labelled(tmp_path / "restored") <= 40
    assert archive.stat().st_mode & 0o077 == 0
    with closing(open_project(tmp_path / "restored")) as restored:
        assert sentences(restored)[0].gold == first.gold
        assert accounts.holder_of(restored, session) is None
        assert jobs.active(restored) == []


def test_restoring_in_place_waits_for_everybody_to_leave_and_keeps_later_work(local):
    fill(local)
    archive = back_up(local)
    save(local, sentences(local)[1], MATERIAL)
    with pytest.raises(UserError, match="in use"):
        moving.restore(archive, local.folder)
    local.close()
    replaced = moving.restore(archive, local.folder)
    assert (labelled(local.folder), labelled(replaced)) == (1, 2)


def test_a_damaged_project_is_reported_and_can_be_restored(local):
    fill(local, 100)
    archive = back_up(local)
    local.close()
    whole = local.database.read_bytes()
    local.database.write_bytes(whole[:-20_000] + b"\xff" * 20_000)
    assert health.database_problems(local)
    local.close()
    local.database.write_bytes(b"Not a database at all." * 100)
    with pytest.raises(UserError, match="matsci restore"):
        open_project(local.folder)
    moving.restore(archive, local.folder)
    assert labelled(local.folder) == 1


@pytest.mark.parametrize("damage", ["cut short", "no database", "not a database"])
def test_a_bad_backup_changes_nothing(local, tmp_path, damage):
    bad = tmp_path / "bad.zip"
    if damage == "cut short":
        bad.write_bytes(back_up(local).read_bytes()[:-100])
    else:
        with zipfile.ZipFile(bad, "w") as archive:
            archive.writestr("notes" if damage == "no database" else "project.db", "Words." * 100)
    local.close()
    before = contents(local.folder)
    with pytest.raises(UserError, match="othing was changed"):
        moving.restore(bad, local.folder)
    assert contents(local.folder) == before
    with pytest.raises(UserError, match="othing was changed"):
        moving.restore(bad, tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_scheduled_backups_follow_new_work_and_only_they_are_removed(project, monkeypatch):
    def takes_one():
        backups.enqueue_due(project)
        return run_next(project, "backup") is not None

    def a_day_passes():
        now = backups.time.time()
        monkeypatch.setattr(backups.time, "time", lambda: now + 25 * 3600)

    settings.change(project, backups_kept=1)
    assert not takes_one()
    fill(project)
    assert takes_one()
    manual = back_up(project)
    a_day_passes()
    assert not takes_one()
    save(project, sentences(project)[1], MATERIAL)
    assert takes_one()
    save(project, sentences(project)[2], MATERIAL)
    assert not takes_one()
    newest, older = backups.listing(project)
    assert newest.name.endswith("-scheduled.zip") and older.name == manual.name


def test_triage_marks_alone_are_worth_a_scheduled_backup(project):
    mark(project, asked_of(project, 2), {"p1": "off-topic"})
    backups.enqueue_due(project)
    assert run_next(project, "backup").status == "done"


def test_a_migration_backs_up_first_and_loses_no_rows(local, tmp_path, monkeypatch):
    fill(local)
    local.close()
    add_migration(tmp_path, monkeypatch)
    assert labelled(local.folder) == 1
    assert upgrades.version_of(local) == "9000"
    monkeypatch.undo()
    (archive,) = backups.listing(local)
    moving.restore(local.backups / archive.name, tmp_path / "older")
    assert labelled(tmp_path / "older") == 1


def test_a_failed_migration_leaves_the_project_as_it_was(project, tmp_path, monkeypatch):
    fill(project)
    add_migration(tmp_path, monkeypatch, ending="1 / 0")
    if project.shared:  # PostgreSQL alters a table in place.
        script = upgrades.MIGRATIONS / "versions" / "9000_next.py"
        script.write_text(script.read_text().replace("always", "auto"))
    with pytest.raises(ZeroDivisionError):
        open_project(project.folder)
    monkeypatch.undo()
    assert labelled(project.folder) == 1
    assert backups.listing(project)[0].name.endswith("before-upgrade.zip")


def test_a_project_from_a_newer_version_is_refused_untouched(local):
    local.close()
    with closing(sqlite3.connect(local.database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = contents(local.folder)
    with pytest.raises(UserError, match="newer"):
        open_project(local.folder)
    assert contents(local.folder) == before
