"""MathML and Word equations as one readable line."""

import re

from matsci.formats.papers.scripts import Run, Style, render, tagged_runs
from matsci.formats.papers.trees import Element

_SCRIPTS: dict[str, tuple[Style, ...]] = {
    "msub": ("sub",),
    "munder": ("sub",),
    "msup": ("power",),
    "msubsup": ("sub", "power"),
    "munderover": ("sub", "power"),
}
_ACCENTS = {
    "¯": "\u0304",
    "‾": "\u0304",
    "―": "\u0304",
    "˙": "\u0307",
    "^": "\u0302",
    "~": "\u0303",
    "→": "\u20d7",
}


def formula_runs(element: Element) -> list[Run]:
    tag, children = element.tag, list(element)
    if tag in ("annotation", "annotation-xml", "mphantom") or tag.endswith("Pr"):
        return []
    if tag == "tex-math":
        return _tex(element.text or "")
    if tag in _SCRIPTS and children:
        scripts = zip(children[1:], _SCRIPTS[tag], strict=False)
        return formula_runs(children[0]) + [Run(_line(part), style) for part, style in scripts]
    if tag == "mmultiscripts" and children:
        return _multiscripts(children)
    if tag == "mover" and len(children) == 2:
        over = _line(children[1])
        return [
            *formula_runs(children[0]),
            Run(_ACCENTS[over]) if over in _ACCENTS else Run(over, "power"),
        ]
    if tag in ("mfrac", "f"):
        return [Run(f"({'/'.join(_grouped(part) for part in children if part.tag != 'fPr')})")]
    if tag == "mroot" and len(children) == 2:
        return [Run(_line(children[1]), "power"), Run(f"√({_line(children[0])})")]
    if tag == "mfenced":
        inside = (element.get("separators", ",")[:1]).join(map(_line, children))
        return [Run(element.get("open", "(") + inside + element.get("close", ")"))]
    if not children:
        return [Run(_token(element))]
    runs = [run for child in children for run in formula_runs(child)]
    return _wrapped(element, runs)


def _wrapped(element: Element, runs: list[Run]) -> list[Run]:
    match element.tag:
        case "sub":
            return [Run(render(runs), "sub")]
        case "sup" | "deg":
            return [Run(render(runs), "power")]
        case "msqrt" | "rad":
            return [Run("√("), *runs, Run(")")]
        case "d":
            opening = element.xpath("dPr/begChr/@val") or ["("]
            closing = element.xpath("dPr/endChr/@val") or [")"]
            return [Run(opening[0]), *runs, Run(closing[0])]
        case "nary":
            return [Run((element.xpath("naryPr/chr/@val") or ["∫"])[0]), *runs]
        case "mtd" | "mtr":
            return [*runs, Run(" ")]
    return runs


def _token(element: Element) -> str:
    text = element.text or ""
    if element.tag == "mspace":
        return " "
    if element.tag in ("mtext", "t"):
        return text
    text = text.strip(" \t\r\n")
    return f" {text} " if element.tag == "mo" and text in tuple("=<>≤≥≈→⇌↔×") else text


def _multiscripts(children: list[Element]) -> list[Run]:
    """The base comes first, then pairs of scripts after it, then pairs before it, as in ¹³C."""
    tags = [child.tag for child in children]
    cut = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    before, after = (
        [Run(_line(part), "power" if index % 2 else "sub") for index, part in enumerate(parts)]
        for parts in (children[cut + 1 :], children[1:cut])
    )
    return before + formula_runs(children[0]) + after


def _line(element: Element) -> str:
    return render(formula_runs(element))


def _grouped(element: Element) -> str:
    text = _line(element)
    return text if re.fullmatch(r"[\w.]*", text) else f"({text})"


def _tex(source: str) -> list[Run]:
    # Few papers need the LaTeX library, and it is slow to import.
    from matsci.formats.papers.latex import math_to_tagged

    formula = source.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    return tagged_runs(math_to_tagged(formula.strip().strip("$")))
