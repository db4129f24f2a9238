"""Putting number, unit and value spans together into whole values.

A span that stops short would be misread: "5 °C" of "5 °C/min", or "80" of "−80". So each value
is first grown to what its sentence says.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from matsci.annotations import Range, Span
from matsci.values.paper import Paper
from matsci.values.reading import (
    ABOUT,
    AT_LEAST,
    AT_MOST,
    BOUND_AFTER,
    NO_UNIT,
    Reading,
    read_value,
)

_DASH = "[-‐‑‒–—−]"
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]"
_RUN = re.compile(
    rf"(?:(?<=\bat |\bto |\bof ){_DASH}\s|(?<![^\s(=~∼≈<>≤≥]){_DASH}|\bminus\s)?"
    rf"(?<![\w.])(?:(?<=at |to )\d\d? (?=\d{{3}}))?\.?\d+"
    rf"(?:(?:[.,/~∼'’\u2009\u202f]|{_DASH}|\^{_DASH}?|\s(?=10(?:−\d|⁻))"
    rf"|[eE](?:\+|{_DASH})?|\s?(?:[±×xX*·:]|\+/?{_DASH})\s?| (?=000)|(?<=[×x] 10)\s?{_DASH}\s?)\d+"
    rf"|{_RAISED}+)*"
)
_LEAD = re.compile(
    rf"(?:(?<!\w)|(?=\W))(?:between\s|(?:{AT_LEAST}|{AT_MOST}|up to)\s?)?(?:(?:{ABOUT})\s?)?$"
)
# Not "700 °C and under nitrogen", nor "0.2 Ω and lower than before".
_BOUND_AFTER = re.compile(
    rf"{BOUND_AFTER}(?= ?[.,;:)]|$| (?:and|at|for|in|to|with|is|are|was|were)\b)"
)
_PH = re.compile(r"\bpH(?:\svalues?)?(?:\s?[=:]|\s(?:of|was|were|is))?\s?$")
_HEADING = re.compile(r"[(,]\s?([^\s(),]+)\):\s$")
_TOKEN = re.compile(r"\s?(?:/\([^()]+\)|[^\s,;:.()\[\]]|\.(?=[\d%]))+")
_MORE_UNIT = re.compile(
    rf"\s?[/·∙⋅%]|[-.]%|\s(?:per|percent|h|s|c?m|m0\.5|Hg)\b"
    rf"|\s[A-Za-zµμΩ°]{{1,5}}(?:{_DASH}\s?|\^{_DASH}?|⁻)?[1-4¹²³]"
)
_STUCK = re.compile(
    rf"(?:/(?=[A-Za-z])|[^\W_]|{_DASH}(?=[1-4]\b(?!\s(?:h|min)(?![\w−-])))|{_RAISED})*"
)
_LISTED = re.compile(r"(?:\s?\([a-z]+\))?(?:,?\s(?:and|or)\s|,\s?)")
_SEPARATOR = re.compile(rf"[,;:/=]|{_DASH}|\b(?:and|or|to)\b")
_POWER = re.compile(r"[×x]\s?10")
_TOKENS = 6


@dataclass
class Mention:
    """`text` is the value as written, with the unit added where that stands elsewhere."""

    start: int
    end: int
    spans: list[Span]
    text: str = ""
    reading: Reading = field(default_factory=Reading)

    @property
    def label(self) -> str:
        """The type of its last span, which is its unit if it has one."""
        return self.spans[-1].label


def mentions_of(paper: Paper) -> Iterator[Mention]:
    """The paper's values, in reading order."""
    spans = (span for span in paper.spans if paper.role(span) in ("number", "unit", "value", ""))
    for bounds, group in groupby(spans, paper.sentence):
        yield from _Sentence(paper, bounds, list(group)).mentions()


class _Sentence:
    def __init__(self, paper: Paper, bounds: Range, spans: list[Span]) -> None:
        self._paper, self._text, self._spans = paper, paper.document.text, spans
        self._start, self._end = bounds
        self._units = {span.start: span for span in spans if paper.role(span) == "unit"}
        self._runs = [run.span() for run in _RUN.finditer(self._text, *bounds)]
        # Numbers that are labelled one by one, as in "2,4 h" or "700/800 °C", are a list.
        for one, other in pairwise(span for span in spans if paper.role(span) == "number"):
            if re.fullmatch(r"/\d+|,(?!\d{3}$)\d+", self._text[one.end : other.end]):
                self._runs = [run for run in self._runs if not one.overlaps(*run)]

    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        for span in filter(self._holds_a_value, self._spans):
            mention = self._grown(span)
            if not found or not self._joined(found[-1], mention):
                found.append(mention)
        following = None
        for mention in reversed(found):
            mention.text = self._text[mention.start : mention.end]
            if mention.spans[0].fragments:
                mention.text = self._paper.words(mention.spans[0])
            if unit := self._distant_unit(mention, following):
                mention.text += f" {unit}"
            following = mention
        self._share_leading_units(found)
        for each in found:
            bound = _BOUND_AFTER.match(self._text, each.end, self._end)
            if bound and re.search(r"\d", each.text):
                each.text, each.end = each.text + bound[0], bound.end()
            before, after = self._text[self._start : each.start], self._text[each.end : self._end]
            each.reading = read_value(each.text, before, after)
        return found

    def _share_leading_units(self, mentions: list[Mention]) -> None:
        """For lists such as "pH 3 and 5" and "IR (KBr, cm-1): 3436 (b), 1170 (s)"."""
        form, end = "", self._start
        for mention in mentions:
            if heading := _HEADING.search(self._text, max(end, mention.start - 20), mention.start):
                form = f"{{}} {heading[1]}" if read_value(f"1 {heading[1]}").si_unit else ""
            elif not _LISTED.fullmatch(self._text, end, mention.start):
                form = ""
            if form and self._is_bare(mention):
                mention.text = form.replace("{}", mention.text)
            else:
                form = "pH {}" if mention.text.startswith("pH") else ""
            end = mention.end

    def _is_bare(self, mention: Mention) -> bool:
        is_number_word = mention.text.isalpha() and self._paper.role(mention.spans[0]) == "number"
        return is_number_word or read_value(mention.text).unread == NO_UNIT

    def _holds_a_value(self, span: Span) -> bool:
        role = self._paper.role(span)
        if role:
            return role != "unit"
        # A type with no role counts only where its words can be nothing else.
        words = self._paper.words(span)
        return bool(re.search(r"\d(?:\s|[°%])", words)) and bool(read_value(words).si_unit)

    def _grown(self, span: Span) -> Mention:
        start, end, spans = span.start, span.end, [span]
        runs = [run for run in self._runs if span.overlaps(*run)]
        if runs:
            start, end = min(start, runs[0][0]), max(end, runs[-1][1])
        elif self._paper.role(span) != "number" and not re.search(r"\d", self._text[start:end]):
            return Mention(start, end, spans)
        reach = max(self._start, start - 40)
        if lead := _LEAD.search(self._text, reach, start):
            start = lead.start()
        if ph := _PH.search(self._text, reach, start):
            return Mention(ph.start(), end, [span, *filter(None, [self._units.get(ph.start())])])
        for place in (end, end + 1):
            if place in self._units and re.fullmatch(rf"\s|{_DASH}|", self._text[end:place]):
                spans.append(self._units[place])
                end = spans[-1].end
                break
        return Mention(start, self._end_of_unit(start, end), spans)

    def _end_of_unit(self, start: int, end: int) -> int:
        """The furthest place at which the value can be read, and else the end of its last word."""
        last = read_value(self._text[start:end])
        has_unit = last.unread != NO_UNIT
        stuck = _STUCK.match(self._text, end, self._end)
        best = place = stuck.end() if stuck and has_unit else end
        if has_unit and not _MORE_UNIT.match(self._text, place, self._end):
            return best
        for _ in range(_TOKENS):
            if not (token := _TOKEN.match(self._text, place, self._end)):
                break
            place = token.end()
            reading = read_value(self._text[start:place])
            if reading.si_unit and reading != last and reading.quantity not in ("ratio", "count"):
                best, last = place, reading
                if not _MORE_UNIT.match(self._text, place, self._end):
                    break
        return best

    def _joined(self, first: Mention, second: Mention) -> bool:
        """Make two into one if they overlap, or are "2 h 30 min" or "600 °C–800 °C"."""
        gap = self._text[first.end : second.start].strip()
        before = self._text[max(self._start, first.start - 8) : first.start]
        if second.start >= first.end:
            both = self._text[first.start : second.end]
            words = ("to", "and") if both.startswith("between") else ("to",) * ("from" in before)
            may_join = gap in words or re.fullmatch(f"{_DASH}|±|", gap)
            has_number = re.search(r"\d", self._text[second.start : second.end])
            if not (may_join and has_number and read_value(both).si_unit):
                return False
        first.start, first.end = min(first.start, second.start), max(first.end, second.end)
        first.spans = [span for span in first.spans if span not in second.spans] + second.spans
        return True

    def _distant_unit(self, mention: Mention, following: Mention | None) -> str:
        """The unit of a bare number: one that is linked to it, or that ends its list."""
        if not self._is_bare(mention):
            return ""
        linked = [unit for unit, _ in self._paper.links(mention.spans, "unit")]
        if following and self._is_listed(mention, following, linked):
            if _POWER.search(following.text) and not _POWER.search(mention.text):
                return ""  # The power of ten may cover this number too.
            if last := list(_RUN.finditer(re.split(r"(?<=\d)\s?[^\W\dx]", following.text)[0])):
                mention.spans += linked or [s for s in following.spans if s.start in self._units]
                return following.text[last[-1].end() :].strip()
        if len(names := {self._paper.words(unit) for unit in linked}) != 1:
            return ""
        # In "two 100 mL flasks", the unit is the other number's alone.
        between = self._text[min(mention.end, linked[0].end) : max(mention.start, linked[0].start)]
        if re.search(r"\d", between) and not _SEPARATOR.search(between):
            return ""
        mention.spans += linked
        return names.pop()

    def _is_listed(self, mention: Mention, following: Mention, linked: list[Span]) -> bool:
        if linked and not set(linked) <= set(following.spans):
            return False
        gap = self._text[mention.end : following.start]
        if not _LISTED.fullmatch(gap) or following.text.startswith("pH"):
            return False
        if linked:
            return True
        # With no link to go by, only a plain list of like things will do: "2, 4 and 8 h".
        ends_list = gap.strip(", ") or following.end - following.start < len(following.text)
        is_named = self._text.endswith(("=", "= "), 0, mention.start)
        roles = [
            {link.label for _, link in self._paper.links(each.spans[:1])}
            for each in (mention, following)
        ]
        is_alike = mention.spans[0].label == following.spans[0].label and (
            roles[0] == roles[1] or not all(roles)
        )
        return bool(ends_list or all(roles)) and is_alike and not is_named
