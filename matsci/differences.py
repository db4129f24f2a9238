"""How two sets of labels on one sentence differ, in words."""

from matsci.annotations import Labels, Relation, Span
from matsci.gold import follow


def differences(before: Labels, after: Labels, text: str, start: int) -> list[str]:
    """One line for each change. A relation that only follows its corrected span is no change."""
    added = sorted(set(after.spans) - set(before.spans))
    lines, became = [], {}
    for old in sorted(set(before.spans) - set(after.spans)):
        if new := follow(old, added):
            added.remove(new)
            became[old] = new
            lines.append(f"Changed {_span(old, text, start)} to {_span(new, text, start)}")
        else:
            lines.append(f"Removed {_span(old, text, start)}")
    lines += [f"Added {_span(span, text, start)}" for span in added]
    old_links = {
        Relation(became.get(link.head, link.head), became.get(link.tail, link.tail), link.label)
        for link in before.relations or ()
    }
    new_links = set(after.relations or ())
    for verb, links in (("Removed", old_links - new_links), ("Added", new_links - old_links)):
        lines += [f"{verb} {relation_in_words(link, text, start)}" for link in sorted(links)]
    return lines


def relation_in_words(link: Relation, text: str, start: int) -> str:
    head, tail = (
        f"“{end.words(text, start)}”"
        if end.within(start, start + len(text))
        else f"{end.label} in another sentence"
        for end in (link.head, link.tail)
    )
    return f"{link.label} from {head} to {tail}"


def _span(span: Span, text: str, start: int) -> str:
    return f"“{span.words(text, start)}” ({span.label})"
