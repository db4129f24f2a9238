"""The table of commands, and the one place where a mistake becomes a line of text."""

import sys
from collections.abc import Iterable
from importlib import import_module

import typer
from sqlalchemy.exc import OperationalError

from matsci.errors import UserError

# Each command's module and function. Only the one that is asked for is loaded.
COMMANDS = {
    "demo": "serving.demo",
    "init": "projects.init",
    "serve": "serving.serve",
    "worker": "serving.worker",
    "status": "projects.status",
    "import": "data.import_files",
    "imports": "data.list_imports",
    "datasets": "data.datasets",
    "terms": "data.add_terms",
    "export": "data.export",
    "train": "modelling.train",
    "evaluate": "modelling.evaluate",
    "queue": "modelling.queue",
    "predict": "modelling.predict",
    "adopt": "modelling.adopt",
    "export-model": "packaging.export_model",
    "simulate": "simulate.simulate",
    "compare": "compare.compare",
    "pretrain": "pretrain.pretrain",
    "import-classes": "triage.import_classes",
    "export-classes": "triage.export_classes",
    "classify": "triage.classify",
    "search": "revising.search",
    "fix": "revising.fix",
    "fixes": "revising.list_fixes",
    "history": "revising.show_history",
    "agreement": "checking.agreement",
    "suspects": "checking.suspects",
    "freeze": "publishing.freeze",
    "versions": "publishing.list_versions",
    "add-text": "publishing.add_text",
    "backup": "upkeep.backup",
    "restore": "upkeep.restore",
    "move": "upkeep.move",
    "doctor": "upkeep.doctor",
    "users": "users.app",
}


def main() -> None:
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        sys.exit(build(asked or COMMANDS)(prog_name="matsci", standalone_mode=False))
    except typer.TyperException as error:
        sys.exit(error.format_message())
    except typer.Abort:
        sys.exit("Stopped.")
    except UserError as error:
        sys.exit(str(error))
    except OperationalError as error:
        cause = str(error.orig).splitlines()[0]
        sys.exit(f"The project's database could not be used: {cause}.")
    except UnicodeEncodeError:
        sys.exit("A name in this command is not UTF-8 text. Rename the file.")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def build(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Turn materials-science papers into labelled data.",
        callback=lambda: None,  # Or Typer takes a lone command for the whole program.
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app
