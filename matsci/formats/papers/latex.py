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
    "degree": "°",
    "celsius": "°C",
    "micro": "μ",
    "ohm": "Ω",
}
_LAYOUT = (
    "rm bf it sf tt sc em cal left right big Big bigl bigr displaystyle textstyle scriptstyle "
    "mathrm textnormal textup texttt textsf mbox hbox bm boldsymbol mathop operatorname ce rlap "
    "mathord mathrel mathbin limits nolimits relax protect par noindent xspace"
)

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
_MEANINGS.add_context_category(
    "layout", [latex2text.MacroTextSpec(name, discard=False) for name in _LAYOUT.split()]
)
# Dropping a command that is not known might turn "5 \\um" into "5".
_MEANINGS.set_unknown_macro_spec(latex2text.MacroTextSpec("", lambda node: node.latex_verbatim()))
_CONVERTER = latex2text.LatexNodes2Text(_MEANINGS)

# Two prices in one sentence are no formula.
_MATH_OR_DOLLAR = re.compile(
    r"(?<!\\)\$(?:([^$]{1,500})(?<![\\ ])\$(?!\d+[^$]*$)|([^$ ]{1,500})\$)?"
)


def text_to_tagged(latex: str) -> str:
    """Exports leave %, & and a ~ that means "about" unescaped, so those stay as they are."""
    # Braces round Miller indices, as in {111}, are part of the text.
    latex = re.sub(r"(?<=[\s(/])\{([\d −-]{3,8})\}", r"\\{\1\\}", latex)
    simple = re.sub(r"\\([%&#_{}])|[{}]", r"\1", latex)
    if not re.search(r"[\\$~]|--|''", simple):
        return simple  # Most abstracts end here, and the library is slow.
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
    latex = re.sub(r"\\phantom\{\\rule\{[^{}]*\}\{[^{}]*\}\}", "{ }", latex)
    latex = re.sub(r"\\up(?=mu|alpha|beta|gamma|delta|theta|lambda|pi|sigma|omega)", r"\\", latex)
    latex = re.sub(r"\\math(?:it|bf|sf)\b", r"\\mathrm", latex).replace(r"\overline", r"\bar")
    escaped = re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)
    return str(_CONVERTER.latex_to_text(escaped, latex_context=_GRAMMAR))
