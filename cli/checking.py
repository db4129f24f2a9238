"""Checking the labels: agreement between curators, and suspects."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
import typer

from cli.console import AsJson, Folder, print_json, run, say
from db import survey
from db import suspects as suspect_labels
from db.opening import open_project
from db.suspects import Listed, Suspects
from matsci.agreement import Agreement, Figures
from matsci.documents import SPLITS, Split


def agreement(
    folder: Folder,
    split: Annotated[Split | None, typer.Option(help="By default, all.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show how well curators agree: all pairs together, and then each pair."""
    pairs = survey.agreement(open_project(folder), [split] if split else SPLITS)
    if as_json:
        print_json([_agreement_json(each) for each in pairs])
        return
    if not pairs:
        say("No sentence has independent labels from two curators yet.")
    for each in pairs if len(pairs) > 2 else pairs[1:]:
        typer.echo(f"{each.title}: {each.sentences:,} sentences\n")
        _print_types("Spans", {**each.span_types, "all spans": each.spans})
        if each.relation_types:
            _print_types("Relations", {**each.relation_types, "all relations": each.relations})


def suspects(
    folder: Folder,
    top: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the sentences most likely to hold a wrong label. An outdated list is made afresh."""
    project = open_project(folder)
    inquiry = suspect_labels.inquiry(project)
    if inquiry is None or not inquiry.is_current:
        run(project, Suspects())
        inquiry = suspect_labels.inquiry(project)
    if inquiry and inquiry.note:
        say(inquiry.note)
    listed = suspect_labels.listing(project, top)
    if as_json:
        print_json([_suspect_json(each) for each in listed])
        return
    if not listed:
        say("No label is suspect.")
    for each in listed:
        typer.echo(
            f"{each.score:5.1f}  {each.document}: {each.sentence.text}\n       {each.reason}"
        )


def _suspect_json(suspect: Listed) -> dict[str, Any]:
    sentence, (start, end) = suspect.sentence, suspect.place
    return {
        "document": suspect.document,
        "start": sentence.start,
        "end": sentence.end,
        "text": sentence.text,
        "reason": suspect.reason,
        "score": round(suspect.score, 2),
        "sentence": sentence.id,
        "span": {"start": start, "end": end, "label": suspect.label, "better": suspect.better},
    }


def _agreement_json(pair: Agreement) -> dict[str, Any]:
    def figures(each: Figures) -> dict[str, Any]:
        return {"f1": each.f1, **msgspec.to_builtins(each)}

    def layer(total: Figures, types: Mapping[str, Figures]) -> dict[str, Any]:
        return figures(total) | {"by_type": {name: figures(each) for name, each in types.items()}}

    return {
        "curators": pair.curators,
        "sentences": pair.sentences,
        "spans": layer(pair.spans, pair.span_types),
        "relations": layer(pair.relations, pair.relation_types),
    }


def _print_types(title: str, types: Mapping[str, Figures]) -> None:
    width = max(map(len, [title, *types]))
    typer.echo(f"{title:<{width}}  by both   by one     F1  kappa")
    for name, each in types.items():
        rates = f"{each.f1_in_words:>6} {each.kappa_in_words:>6}"
        typer.echo(f"{name:<{width}} {each.both:8,} {each.one:8,} {rates}")
    typer.echo()
