"""Reading a term list."""

import re
from collections.abc import Collection

from matsci.formats.base import Source
from matsci.terms import Term

_HEADER = re.compile(r"(terms?|words?|text|names?)([\t;,] *(types?|labels?))?", re.IGNORECASE)


def read_terms(source: Source, types: Collection[str], default: str = "") -> list[Term]:
    """One term on each line, followed by a tab, semicolon or comma and its type unless there is
    a default. The type is told by its name, because terms such as 1,4-dioxane hold commas."""
    names = {name.lower(): name for name in types}
    if default and default.lower() not in names:
        raise source.error(f'the schema has no span type "{default}". Add it first.')
    found = []
    for number, row in enumerate(source.text.splitlines(), 1):
        line = row.strip().strip("\t;,")
        if not line or (not found and _HEADER.fullmatch(line.replace('"', ""))):
            continue
        parts = re.fullmatch(r'(.+)[\t;,] *"?(.+?)"?', line)
        if parts and parts[2].lower() in names:
            words, label = parts[1], parts[2]
        elif default and "\t" not in line:
            words, label = line, default
        else:
            raise source.error(
                f"{line[:60]!r} does not end in one of the schema's span types. "
                "Write term, then type, or name one type for the whole list.",
                number,
            )
        if words := words.strip().strip('"').strip():
            found.append(Term(words, names[label.lower()]))
    if not found:
        raise source.error("it holds no terms.")
    return found
