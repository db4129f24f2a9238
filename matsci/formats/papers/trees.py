"""XML and HTML as element trees, without namespaces, and without contact with anything outside."""

import re
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from matsci.formats.base import Source
from matsci.formats.papers.limits import MAX_MARKUP_BYTES, MAX_NESTING

Element: TypeAlias = etree._Element

_TOO_DEEP = f"its elements are nested more than {MAX_NESTING} deep, which no paper needs."


def read_xml(source: Source) -> Element:
    check_size(source, source.path.stat().st_size)
    return parse_xml(source, source.text)


def parse_xml(source: Source, text: str) -> Element:
    # Papers use names such as &alpha; from a DTD, which is never fetched.
    text = re.sub(r"&(\w+;)", _numeric_reference, text.lstrip())
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        recover=True,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    # Publishers leave it to the DTD to declare prefixes such as "ce:". Nothing else is forgiven.
    for error in parser.error_log:
        is_lost = error.level >= etree.ErrorLevels.ERROR or "ENTITY" in error.type_name
        if is_lost and error.domain_name not in ("NAMESPACE", "VALID"):
            raise source.error(_cause(error.message.strip()), error.line)
    if root is None:
        raise source.error("it is not XML.")
    return _without_namespaces(root)


def parse_html(source: Source) -> Element:
    check_size(source, source.path.stat().st_size)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(source.text.encode() or b" ", parser)
    # The parser forgives everything but its limits, where it drops the rest of the page.
    for error in parser.error_log.filter_from_fatals():
        cause = _TOO_DEEP if "depth" in error.message else f"{error.message.strip()}."
        raise source.error(cause, error.line)
    return _without_namespaces(etree.Element("html") if root is None else root)


def check_size(source: Source, size: int) -> None:
    if size > MAX_MARKUP_BYTES:
        raise source.error(
            f"it holds more than {MAX_MARKUP_BYTES // 10**6} MB of markup. Split it up."
        )


def first(root: Element, *paths: str) -> str:
    """The text of the first XPath that finds any."""
    found = (" ".join(root.xpath(f"string({path})").split()) for path in paths)
    return next(filter(None, found), "")


def _numeric_reference(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(letter)};" for letter in html5.get(entity[1], "")) or entity[0]


def _cause(message: str) -> str:
    if "depth" in message:
        return _TOO_DEEP
    if re.search(r"Entity '.*' not defined|amplification|entity.*loop", message):
        return (
            "it uses an entity that is outside the file or too large. Write its text in its place."
        )
    return f"the XML is broken ({message}). Download or save it again."


def _without_namespaces(root: Element) -> Element:
    for element in root.iter(etree.Element):
        element.tag = re.sub(r"[^\w.-]|^(?![A-Za-z])", "_", re.split("[}:]", element.tag)[-1])
        for name, value in element.items():
            if prefixed := re.fullmatch(r"(?:\{http.*\}|xlink:)([a-zA-Z]+)", name):
                element.set(prefixed[1], value)
    return root
