"""The table of commands, and the one place where a mistake becomes a line of text."""

import sys

import typer
from sqlalchemy.exc import OperationalError

from cli import (
    checking,
    compare,
    data,
    modelling,
    packaging,
    pretrain,
    projects,
    publishing,
    revising,
    serving,
    simulate,
    triage,
    upkeep,
    users,
)
from matsci.errors import UserError

app = typer.Typer(
    help="Turn materials-science papers into labelled data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for name, command in {
    "demo": serving.demo,
    "init": projects.init,
    "serve": serving.serve,
    "worker": serving.worker,
    "status": projects.status,
    "import": data.import_files,
    "imports": data.list_imports,
    "datasets": data.datasets,
    "terms": data.add_terms,
    "export": data.export,
    "train": modelling.train,
    "evaluate": modelling.evaluate,
    "queue": modelling.queue,
    "predict": modelling.predict,
    "adopt": modelling.adopt,
    "export-model": packaging.export_model,
    "import-classes": triage.import_classes,
    "export-classes": triage.export_classes,
    "classify": triage.classify,
    "pretrain": pretrain.pretrain,
    "simulate": simulate.simulate,
    "compare": compare.compare,
    "search": revising.search,
    "fix": revising.fix,
    "fixes": revising.list_fixes,
    "history": revising.show_history,
    "agreement": checking.agreement,
    "suspects": checking.suspects,
    "freeze": publishing.freeze,
    "versions": publishing.list_versions,
    "add-text": publishing.add_text,
    "backup": upkeep.backup,
    "restore": upkeep.restore,
    "move": upkeep.move,
    "doctor": upkeep.doctor,
}.items():
    app.command(name)(command)
app.add_typer(users.app, name="users")


def main() -> None:
    try:
        app(prog_name="matsci")
    except UserError as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The project's database could not be used: {error.orig}.")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
