import importlib
import pkgutil

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import db
from db.tables import metadata


def test_the_migrations_build_the_tables_that_the_code_declares(project):
    for module in pkgutil.iter_modules(db.__path__):
        importlib.import_module(f"db.{module.name}")

    def declared(name, kind, _parents):
        return kind != "table" or name in metadata.tables

    with project.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": declared})
        assert compare_metadata(context, metadata) == []
