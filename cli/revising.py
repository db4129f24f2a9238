"""Finding sentences, fixing their labels everywhere, and reading their history."""

import time
from typing import Annotated, Any, cast

import typer

from cli.console import AsJson, Folder, print_json, say
from db import fixes, history
from db import search as sentence_search
from db.accounts import OWNER, Curator
from db.fixes import MAX_MATCHES
from db.opening import open_project
from db.search import STATES, Hit, Query
from matsci.errors import UserError, one_of
from matsci.fixes import Fix
from matsci.patterns import Pattern
from matsci.records import to_record
from matsci.revisions import State

MatchCase = Annotated[bool, typer.Option("--match-case", help="Tell Co from CO.")]

# Whoever can open the project's folder can do anything with it.
_OPERATOR = Curator(0, OWNER, "admin")


def search(
    folder: Folder,
    words: Annotated[
        list[str] | None, typer.Argument(help="All must occur. Quote those of a phrase.")
    ] = None,
    span_type: Annotated[str | None, typer.Option("--type", help="It has such a span.")] = None,
    relation: Annotated[str | None, typer.Option(help="It has such a relation.")] = None,
    curator: Annotated[str | None, typer.Option(help="They have labelled it.")] = None,
    status: Annotated[list[str] | None, typer.Option(help=", ".join(STATES))] = None,
    paper: Annotated[str, typer.Option(help="Part of a name, title or DOI.")] = "",
    match_case: MatchCase = False,
    whole_words: Annotated[bool, typer.Option("--whole-words")] = False,
    top: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Find sentences by their words, or parts of words, and by their labels."""
    project = open_project(folder)
    phrases = tuple(filter(None, map(str.strip, words or ())))
    states = tuple(cast(State, one_of(each, STATES, "status")) for each in status or ())
    pattern = Pattern(phrases, match_case, whole_words)
    query = Query(pattern, span_type, relation, curator, states, paper)
    found = sentence_search.find(project, query, OWNER, top + 1)
    hits = sentence_search.hits(project, found[:top], pattern, OWNER)
    if as_json:
        print_json([_hit_json(hit) for hit in hits])
    else:
        for hit in hits:
            typer.echo(f"{hit.sentence.id:>7}  {hit.document}: {hit.sentence.text}")
    if len(found) > top:
        say("There are more. List them with --top N.")
    elif not found:
        say("No sentence matches.")


def fix(
    folder: Folder,
    words: Annotated[str, typer.Argument(help="By default, any words.")] = "",
    old: Annotated[str | None, typer.Option("--from", help="By default, any type or none.")] = None,
    new: Annotated[str | None, typer.Option("--to", help="The type to give them.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the labels instead.")] = False,
    relations: Annotated[bool, typer.Option("--relations", help="Change relations.")] = False,
    match_case: MatchCase = False,
    apply: Annotated[bool, typer.Option("--apply", help="Make the changes.")] = False,
) -> None:
    """Preview one change to the labels of all checked sentences, and with --apply, make it."""
    if remove == (new is not None):
        raise UserError("Give either --to TYPE or --remove.")
    project = open_project(folder)
    preview = fixes.preview(project, Fix(words.strip(), old, new, relations, match_case))
    for match in preview.matches:
        before, found, after = match.in_context
        typer.echo(f"{match.document}: {before}[{found}]{after}  ({match.now})")
    say(f"{preview.fix.description}: {len(preview.matches):,} matches.")
    if not preview.is_complete:
        say(f"One fix takes {MAX_MATCHES:,}. Run it again for the rest.")
    if preview.matches and not apply:
        say("Nothing has been changed. Add --apply.")
    elif preview.matches:
        result = fixes.apply(project, _OPERATOR, preview, preview.matches)
        say("\n".join(result.lines("changed")))
        if result.fix:
            say(f"To undo it: matsci fixes {folder} --undo {result.fix}")


def list_fixes(
    folder: Folder,
    undo: Annotated[
        int | None, typer.Option(metavar="NUMBER", min=0, max=10**15, help="Undo this fix.")
    ] = None,
) -> None:
    """List the fixes, or undo one."""
    project = open_project(folder)
    if undo is not None:
        say("\n".join(fixes.undo(project, _OPERATOR, undo).lines("changed back")))
        return
    for each in fixes.listing(project):
        outcome = "undone" if each.undone_at else f"{each.sentences:,} sentences"
        about = f"{each.description} ({each.curator}, {outcome})"
        typer.echo(f"{each.id:>4}  {_when(each.created_at)}  {about}")


def show_history(
    folder: Folder,
    sentence: Annotated[int, typer.Argument(min=0, max=10**15, help="As `search` numbers it.")],
    restore: Annotated[str, typer.Option(metavar="REVISION", help="Go back to this one.")] = "",
) -> None:
    """Show who changed what in a sentence, newest first, or restore an earlier revision."""
    project = open_project(folder)
    if restore:
        entries = history.of(project, sentence, OWNER).entries
        if all(entry.revision.id != restore for entry in entries):
            raise UserError(f'Sentence {sentence} has no revision "{restore}".')
        history.restore(project, _OPERATOR, restore)
    found = history.of(project, sentence, OWNER)
    typer.echo(f"{found.document}: {found.sentence.text}")
    if found.hidden:
        say("Its history is hidden until it has a second, independent opinion.")
    for entry in found.entries:
        said = entry.revision
        typer.echo(f"\n{said.id}  {_when(said.created_at)}  {entry.author}: {entry.action}")
        for line in filter(None, (said.note, *entry.changes)):
            typer.echo(f"  {line}")


def _hit_json(hit: Hit) -> dict[str, Any]:
    sentence, labels = hit.sentence, to_record(hit.labels)
    place = {"document": hit.document, "start": sentence.start, "end": sentence.end}
    about = {"text": sentence.text, "sentence": sentence.id, "status": sentence.state}
    return place | about | {"spans": labels.spans, "relations": labels.relations}


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
