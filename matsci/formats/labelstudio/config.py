"""Label Studio's labelling config."""

import re
from xml.etree import ElementTree

from matsci.formats.base import Source
from matsci.schema import RelationType, Schema, SpanType

SUFFIX = ".config.xml"


def is_config(source: Source) -> bool:
    # With no room for a DOCTYPE before <View>, a config can declare no entities.
    return bool(re.match(r"(?s)(?><\?xml.*?\?>\s*)?(?><!--.*?-->\s*)*<View[\s>]", source.head))


def declared(source: Source) -> Schema | None:
    config = source if is_config(source) else source.beside(source.path.stem + SUFFIX)
    if not config.path.is_file() or not is_config(config):
        return None
    try:
        view = ElementTree.fromstring(config.text.lstrip())
    except ElementTree.ParseError as error:
        raise config.error("this is not valid XML. Is it cut short?", error.position[0]) from None
    # Results name a label by its alias, where it has one.
    spans = {
        name: SpanType(name, label.get("hint", ""), colour=_colour(label))
        for label in view.iterfind(".//Labels//Label")
        if (name := (label.get("alias") or label.get("value", "")).strip())
    }
    relations = {kind.get("value", "").strip(): None for kind in view.iter("Relation")}
    return Schema(tuple(spans.values()), tuple(RelationType(name) for name in relations if name))


def format_config(schema: Schema) -> bytes:
    view = ElementTree.Element("View")
    if schema.relations:
        relations = ElementTree.SubElement(view, "Relations")
        for relation in schema.relations:
            ElementTree.SubElement(relations, "Relation", value=relation.name)
    labels = ElementTree.SubElement(view, "Labels", name="label", toName="text")
    for kind in schema.spans:
        hint = "".join(char if char.isprintable() else " " for char in kind.definition)
        optional = {"background": kind.colour, "hint": hint}
        given = {key: value for key, value in optional.items() if value}
        ElementTree.SubElement(labels, "Label", {"value": kind.name, **given})
    ElementTree.SubElement(view, "Text", name="text", value="$text")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode").encode() + b"\n"


def _colour(label: ElementTree.Element) -> str:
    colour = label.get("background", "")
    return colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else ""
