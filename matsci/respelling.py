"""Type names that differ only in letter case, such as MATERIAL in a file and Material here."""

from collections import defaultdict

from matsci.documents import Coverage
from matsci.errors import UserError
from matsci.schema_history import Renames


def respellings(known: Coverage, used: Coverage, declared: Coverage) -> Renames:
    """The way from a file's spelling of its types to the project's."""
    return Renames(
        _respelt(known.spans, used.spans, declared.spans),
        _respelt(known.relations, used.relations, declared.relations),
    )


def _respelt(
    known: frozenset[str], used: frozenset[str], declared: frozenset[str]
) -> dict[str, str]:
    spellings = defaultdict(set)
    for name in known | used | declared:
        spellings[name.casefold()].add(name)
    renames = {}
    for name in sorted((used | declared) - known):
        alike = spellings[name.casefold()]
        if len(alike) == 1 or alike <= declared:
            continue
        other, *more = sorted(alike - {name})
        if more or other in used or other not in known:
            raise UserError(
                f'"{name}" and "{other}" differ only in letter case. If they are one type, map one '
                f"to the other, as with --map {name}={other}. If not, add both on the Schema page."
            )
        renames[name] = other
    return renames
