"""One spelling for the many ways that papers write a character. It is for model input only."""

import re
import unicodedata

_ALIKE = {
    "-": "‐‑‒–—―−⁻₋﹣˗",
    "°": "º˚◦∘ᵒ",
    "~": "∼˜∽〜",
    "·": "•∙⋅‧・",
    "×": "✕✖⨯",
    "≈": "≃≅",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "→": "⟶➔⇒",
    "'": "‘’‚‛′´",
    '"': "“”„‟″",
    "/": "⁄∕",
    "*": "∗⁎",
    ":": "∶",
    "<": "〈⟨",
    ">": "〉⟩",
    "Δ": "∆△",
    "": "\u00ad\u200b\u200c\u200d\u2060\ufeff\ufffd",
}
_TABLE = {ord(odd): usual for usual, odds in _ALIKE.items() for odd in odds}
# How plain-text exports spell a degree sign, and the dot before water of crystallisation.
_DEGREES = re.compile(r"\bdeg(?=[CFK]\b)")
_HYDRATE = re.compile(r"\*(?=[\d.xn]*H2O)")


def normalise(text: str) -> str:
    """`Fe₂O₃` becomes `Fe2O3`, `cm⁻¹` becomes `cm-1` and `℃` becomes `°C`.

    Nothing that has a meaning is dropped: ≠, Å and ‰ stay. The length may change, so apply it to
    a token and never to stored text.
    """
    if not (text.isascii() and text.isprintable()):
        text = text.replace("⁰C", "°C").translate(_TABLE)
        text = unicodedata.normalize("NFKC", text).translate(_TABLE)
        text = "".join(char if char.isprintable() else " " for char in text)
    return _HYDRATE.sub("·", _DEGREES.sub("°", text))
