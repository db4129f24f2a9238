"""LaTeX as text with <sup> and <sub> tags."""

import re

from pylatexenc import latex2text, latexwalker, macrospec

_SCRIPTS = {"textsuperscript": "<sup>%s</sup>", "textsubscript": "<sub>%s</sub>"}
_SIGNS = {
    "textless": "<",
    "textgreater": ">",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textbar": "|",
}

_GRAMMAR = latexwalker.get_default_latex_context_db()
_GRAMMAR.add_context_category(
    "scripts", [macrospec.MacroSpec(name, "{") for name in _SCRIPTS], prepend=True
)
_MEANINGS = latex2text.get_default_latex_context_db()
_MEANINGS.add_context_category(
    "scripts",
    [latex2text.MacroTextSpec(name, text) for name, text in (_SCRIPTS | _SIGNS).items()],
    prepend=True,
)
_CONVERTER = latex2text.LatexNodes2Text(_MEANINGS)

# Two prices in one sentence are no formula.
_MATH_OR_DOLLAR = re.compile(
    r"(?<!\\)\$(?:([^$]{1,500})(?<![\\ ])\$(?!\d+[^$]*$)|([^$ ]{1,500})\$)?"
)


def text_to_tagged(latex: str) -> str:
    """Exports leave %, & and a ~ that means "about" unescaped, so those stay as they are."""
    if not re.search(r"[\\{$~]|--", latex):
        return latex
    latex = re.sub(r"(?<![\w.}$\\])~", r"{\\textasciitilde}", latex)
    return _convert(_MATH_OR_DOLLAR.sub(_formula_or_dollar, latex))


def math_to_tagged(latex: str) -> str:
    return _convert(_marked(latex))


def _formula_or_dollar(match: re.Match[str]) -> str:
    formula = match[1] or match[2]
    return f"{{{_marked(formula)}}}" if formula else r"\$"


def _marked(formula: str) -> str:
    formula = re.sub(r"(?<!\\)([_^]) ?(\\[a-zA-Z]+(?:\{[^{}]*\})?|[^{ ])", r"\1{\2}", formula)
    formula = re.sub(r"(?<!\\)\^", r"\\textsuperscript", formula)
    return re.sub(r"(?<!\\)_", r"\\textsubscript", formula)


def _convert(latex: str) -> str:
    # Physical Review writes each sign twice, for formulae and for text.
    latex = re.sub(r"\\ifmmode(.{1,40}?)\\else.{1,40}?\\fi\b", r"{\1}", latex)
    escaped = re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)
    return str(_CONVERTER.latex_to_text(escaped, latex_context=_GRAMMAR))
