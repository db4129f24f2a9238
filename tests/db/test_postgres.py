import io
import json
import shutil
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import select

from db import (
    accounts,
    corpus,
    health,
    models,
    moving,
    postgres,
    settings,
    sharing,
    tables,
    uploads,
)
from db.backups import Backup
from db.opening import create_project, join_project, open_project
from db.requests import Train, Undo
from matsci.documents import Sentence
from matsci.errors import UserError
from tests.projects import OWNER, add, document, save, sentences
from workers.runner import run_now

MATERIAL = [("TiO2", "Material")]


def papers(count, spans=None):
    return [document(f"p{n}", f"Batch {n} of 𝛼-TiO2 was dried.", spans) for n in range(count)]


def rows(project):
    kept = (tables.documents, tables.sentences, tables.revisions, tables.users, tables.schemas)
    with project.read() as connection:
        return [connection.execute(select(t).order_by(*t.primary_key)).all() for t in kept]


@pytest.mark.parametrize(
    "text",
    ["s3cret", "mysql://u:s3cret@h/d", "postgresql://u:s3cret@h", "postgres://u:a@s3cret@h/d"],
)
def test_a_bad_url_is_refused_without_repeating_it(text):
    with pytest.raises(UserError) as refusal:
        postgres.parse(text)
    assert "s3cret" not in str(refusal.value)


def test_a_database_out_of_reach_leaves_no_project_and_shows_no_password(tmp_path):
    url = postgres.parse(f"postgresql://user:s3cret@/name?host={tmp_path}")
    with pytest.raises(UserError, match="Cannot reach") as refusal:
        create_project(tmp_path / "project", url=url)
    assert "s3cret" not in str(refusal.value) and not (tmp_path / "project").exists()


def test_a_database_that_holds_something_else_is_refused(tmp_path, database):
    with postgres.engine(database).connect() as connection:
        connection.exec_driver_sql("CREATE TABLE theirs (id integer)")
        connection.invalidate()
    with pytest.raises(UserError, match="other tables"):
        create_project(tmp_path / "project", url=database)


def test_a_project_moves_whole_and_its_backup_opens_as_sqlite(local, database, encoder, tmp_path):
    from workers.serving import Serving

    settings.change(local, encoder=str(encoder))
    add(local, papers(5, MATERIAL))
    save(local, sentences(local)[0], MATERIAL, note="Checked")
    run_now(local, Train())
    add(local, [document("undone", "This one is undone.")])
    last_id = sentences(local)[-1].id
    run_now(local, Undo(2))
    token, before = accounts.start_session(local, OWNER), rows(local)
    with pytest.raises(UserError, match="in use"):
        moving.move(local.folder, database)
    local.close()
    assert (moving.move(local.folder, database) / "project.db").exists()
    assert (local.folder / postgres.URL_FILE).stat().st_mode & 0o077 == 0
    shutil.rmtree(local.folder)

    assert join_project(tmp_path / "elsewhere", database)
    with closing(open_project(tmp_path / "elsewhere")) as moved:
        assert rows(moved) == before and accounts.holder_of(moved, token) == OWNER
        add(moved, [document("later", "This one came later.")])
        assert sentences(moved)[-1].id > last_id
        assert health.database_problems(moved) == []
        archive, before = moved.backups / run_now(moved, Backup()).name, rows(moved)
    assert postgres.URL_FILE not in zipfile.ZipFile(archive).namelist()
    moving.restore(archive, tmp_path / "restored")
    with closing(open_project(tmp_path / "restored")) as restored:
        assert not restored.shared and rows(restored) == before
        serving = Serving(restored, models.require_serving(restored))
        assert serving.labels([Sentence("new", 0, 0, "Batch 9 of 𝛼-TiO2 was dried.")])[0].spans


def test_a_move_that_fails_leaves_both_databases_as_they_were(local, database, tmp_path):
    add(local, papers(2))
    archive = local.backups / run_now(local, Backup()).name
    save(local, sentences(local)[0], note="A \0 in a note")
    local.close()
    with pytest.raises(UserError, match="NUL"):
        moving.move(local.folder, database)
    assert corpus.progress(local).labelled == 1
    moving.restore(archive, tmp_path / "restored", database)
    with closing(open_project(tmp_path / "restored")) as restored:
        assert restored.shared and corpus.progress(restored).sentences == 2


def test_files_of_any_size_reach_another_folder_until_they_are_removed(project, database, tmp_path):
    contents = {"empty": b"", "deep/large": bytes(range(256)) * 40_000}
    received = uploads.receive(project, [(n, io.BytesIO(c)) for n, c in contents.items()])
    join_project(tmp_path / "elsewhere", database)
    with closing(open_project(tmp_path / "elsewhere")) as other:
        (lot,) = uploads.lots_in(other, json.dumps([received]))
        sharing.fetch(other, lot)
        assert {name: (lot / "upload" / name).read_bytes() for name in contents} == contents
        uploads.discard(other, received)
        sharing.fetch(other, lot)
        assert not lot.exists()
