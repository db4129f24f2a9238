"""The built-in schemas, and schemas as YAML or JSON files."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

import yaml

from matsci.errors import UserError
from matsci.schema import RelationType, Schema, SpanType, check_schema

BUILT_IN: dict[str, str] = {
    "synthesis": "Synthesis procedures: materials, operations, conditions and their links (MSPT)",
    "matscholar": "Abstracts: materials, phases, properties, applications and methods (Matscholar)",
    "sofc": "Fuel-cell experiments, linked to their materials, values and devices (SOFC-Exp)",
    "sofc-slot": "Fuel-cell experiments by role, such as anode or power density (SOFC-Exp)",
    "chemu": "Organic reactions in patents: steps, compounds, conditions and yields (ChEMU)",
}

MAX_SCHEMA_BYTES = 1_000_000

_LISTS = ("examples", "heads", "tails")
_SPELLINGS = {"entities": "spans", "color": "colour", "description": "definition"}
_Type = TypeVar("_Type", SpanType, RelationType)


def load_schema(name_or_file: str) -> Schema:
    """A built-in schema by its name, or the schema in a file."""
    path = Path(name_or_file)
    if name_or_file.lower() in BUILT_IN:
        path = Path(__file__).with_name(f"{name_or_file.lower()}.yaml")
    try:
        with path.open("rb") as file:
            return parse_schema(file.read(MAX_SCHEMA_BYTES + 1), name_or_file)
    except OSError:
        raise UserError(
            f'"{name_or_file}" is neither a schema file that can be read nor a built-in schema. '
            f"The built-in ones are {', '.join(BUILT_IN)}."
        ) from None


def parse_schema(data: bytes, name: str) -> Schema:
    """The schema in a YAML or JSON file. `name` is how messages refer to the file."""
    if len(data) > MAX_SCHEMA_BYTES:
        raise UserError(f"{name}: a schema file may hold {MAX_SCHEMA_BYTES:,} bytes at most.")
    try:
        schema = _schema(_load(data))
        check_schema(schema)
    except yaml.MarkedYAMLError as error:
        line = f" line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(
            f"{name}{line}: {error.problem}. Check the indentation, and quote text with a colon."
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise UserError(f"{name}: this is not YAML or JSON text.") from None
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    return schema


def dump_schema(schema: Schema) -> str:
    """The schema as YAML that `parse_schema` reads back."""
    layers = {
        layer: [{key: value for key, value in kind.items() if value} for kind in kinds]
        for layer, kinds in asdict(schema).items()
    }
    return yaml.safe_dump(layers, allow_unicode=True, sort_keys=False, width=100)


class _TextLoader(yaml.BaseLoader):
    """Reads every value as text, so NO stays nitric oxide, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f'"{key.value}" is given twice', problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _load(data: bytes) -> Any:
    # Imported here because listing the built-in schemas must stay quick.
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    try:
        # YAML refuses JSON that is indented with tabs, and misreads its escaped emoji.
        return json.loads(text, parse_int=str, parse_float=str)
    except ValueError:
        return yaml.load(text, _TextLoader)


def _schema(content: Any) -> Schema:
    if isinstance(content, list):
        content = {"spans": content}
    if not isinstance(content, dict):
        raise UserError('there are no types here. List them under "spans:".')
    layers = _checked(content, ["spans", "relations"], "the schema")
    schema = Schema(
        _types(layers.get("spans"), SpanType), _types(layers.get("relations"), RelationType)
    )
    if not schema.spans:
        raise UserError('there are no span types here. List them under "spans:".')
    return schema


def _types(layer: Any, kind: type[_Type]) -> tuple[_Type, ...]:
    if isinstance(layer, dict):
        return tuple(_type(name, details, kind) for name, details in layer.items())
    return tuple(_type(*_named(item), kind) for item in _listed(layer))


def _named(item: Any) -> tuple[Any, Any]:
    """The name and the details of one list item."""
    if not isinstance(item, dict):
        return item, None
    for key in item:
        if key.lower() == "name":
            return item[key], item
    if len(item) != 1:
        raise UserError(f'the type with {", ".join(item) or "no keys"} has no "name". Add one.')
    return next(iter(item.items()))


def _type(name: Any, details: Any, kind: type[_Type]) -> _Type:
    name = _text(name, "a type's name")
    if not isinstance(details, dict):
        details = {"definition": details}
    values: dict[str, Any] = {}
    for key, value in _checked(details, [item.name for item in fields(kind)], f'"{name}"').items():
        what = f'"{key}" of "{name}"'
        if key in _LISTS:
            items = [value] if key == "examples" and value and isinstance(value, str) else value
            values[key] = tuple(_text(item, what) for item in _listed(items))
        else:
            values[key] = _text(value, what).lower() if key == "role" else _text(value, what)
    return kind(**values | {"name": name})


def _checked(mapping: dict[str, Any], allowed: list[str], owner: str) -> dict[str, Any]:
    values = {_SPELLINGS.get(key.lower(), key.lower()): value for key, value in mapping.items()}
    for key in values:
        if key not in allowed:
            raise UserError(f'{owner} has the unknown key "{key}". Use {", ".join(allowed)}.')
    return values


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [item for item in value.split(",") if item.strip()]
    return value if isinstance(value, list) else [value] if value else []


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str | None):
        raise UserError(f"{what} must be text. Put it in quotes.")
    return (value or "").strip()
