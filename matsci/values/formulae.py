"""Chemical formulae as compositions: fractions, hydrates, δ and x included.

periodictable supplies the elements. Its own parser takes no variables, and finds a formula in
"PVP" and "SOFC".
"""

import re
import unicodedata
from functools import cache

Amount = float | str
"""A number of atoms, or an expression such as "3-δ"."""
Composition = dict[str, Amount]

# In a paper, these are nearly always something else: acetate, nanoparticles, "No."
_NEVER = {"Po", "At", "Rn", "Fr", "Ra", "Ac", "Pa", "Np"}
_HEAVIEST = 95
_LIGANDS = {
    r"[Aa]c[Aa]c": "(C5H7O2)",
    r"O?Ac|(?<=\()O?AC(?=\))": "(C2H3O2)",
    r"O[nt]?Bu[nt]?|[nt]?BuO": "(OC4H9)",
    r"(?<=\()O[in]?Pr[in]?(?=\))": "(OC3H7)",
    r"OEt|EtO": "(OC2H5)",
    r"(?<=\()OMe(?=\))|MeO(?=H$)": "(OCH3)",
}
# Any other word of capitals with no digit is an acronym.
_CAPITALS = {"CO", "NO", "KOH", "HF", "HI", "KF", "KI", "BN", "WC", "VN", "HCN", "KCN", "KSCN"}
_CAPITALS |= {"HCOOH", "HCHO", "BOx", "COx", "NOx", "SOx", "VOx", "WOx", "CNx", "CFx"}
_MOLECULES = {"H2", "N2", "O2", "O3", "F2", "Cl2", "Br2", "I2", "S8", "P4", "C60", "C70"}
_LOOKALIKES = re.compile(
    r"NaY|.*(?:N[PWRTF]|CNT|MOF)s?|.+NCs|[A-Z]+\d*s|P(?:Mo|Sf|Si)|Si?W|(?:Li|Na)CI"
)
# An alloy's numbers are weight percentages, as in "Ti6Al4V", "Co28Cr6Mo" and "AlSi10Mg".
_ALLOY = re.compile(
    r"(?:Ti|Co|Fe)(?=[3-9]|\d\d)(?:[\d.]+(?:Al|V|Nb|Zr|Mo|Sn|Ta|Cr|Ni|Mn|Fe|Cu|W|Ti)){2,}"
    r"|AlSi\d+(?:Mg|Cu)[\w.]*"
)
_WITH_ONE_COUNT = re.compile(
    r"(?:[A-Z]{1,3}O|[A-Z]OH?[PS]O|[A-Z]{1,2}H|[A-Z][FSIBN]|[KH][BP]F)[2-7]"
)

_NUMBER = r"(?:\d/\d(?!\d)|\d+(?:\.\d+)?)"
_TERM = rf"(?:{_NUMBER}?[xyzδ](?:/\d)?|{_NUMBER})"
_SUM = rf"{_TERM}(?:[-+±](?:{_TERM}|[dαγε]))*"
_AMOUNT = re.compile(rf"(?:({_NUMBER})?\(({_SUM})\)|({_SUM}))?")
_WATER = re.compile(r"(?:\.|[ -](?=[\dxn]))(\d+(?:\.\d+)?|[xn])? ?\(?H2O\)?$")
# A dopant, a phase or a grade, as in "NaI(Tl)" and "SiO2 (S1)".
_REMARK = re.compile(r"\([A-Z][a-z]?\d*\)$")
# The point in "Al2O3.2SiO2" is no decimal point.
_DOTTED_OXIDES = re.compile(r"O\d\.\d+[A-Z][a-z]?\d?O\d?(?![\d.]*[A-Za-z])")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_LONGEST = 120


class _NotAFormula(Exception):
    pass


@cache
def element_names() -> dict[str, str]:
    """The name of each element by its symbol, lightest first."""
    import periodictable

    known = (each for each in periodictable.elements if 0 < each.number < _HEAVIEST)
    return {each.symbol: each.name for each in known if each.symbol not in _NEVER}


def plain_formula(text: str) -> str:
    """The text with level digits, and one spelling for each dash and dot."""
    text = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]*[⁺⁻]|\^\(?\d*[+-]\)?|[⁰¹²³⁴⁵⁶⁷⁸⁹]+", "^", text)
    text = re.sub(r"[‐‑‒–—−]", "-", unicodedata.normalize("NFKC", text)).replace("⁄", "/")
    text = re.sub(
        r" ?(?:[·∙⋅•*×]|(?<= )x(?= \d+ ?H2O)|\[\?\]|Á(?=[\dxH])) ?", "·", " ".join(text.split())
    )
    return re.sub(r"(?<=δ)\d+$", "", re.sub(r"(?<=\d) ?([-+±]) ?(?=[δx]\b)", r"\1", text))


def parse_formula(text: str) -> Composition | None:
    """The composition that the whole of the text states, if it is certainly a formula."""
    if len(text) > _LONGEST:
        return None
    text = plain_formula(text)
    if "·" not in text:
        text = _WATER.sub(lambda water: f"·{water[1] or ''}H2O", text)
    if re.search(r"[A-Za-z]\d+ [A-Z](?!\S* \d)", text):
        return None  # Two formulae, as in "H2 Ar".
    if _REMARK.search(text) or _DOTTED_OXIDES.search(text):
        return None
    # Subscripts and brackets are often set apart by spaces.
    text = re.sub(r"(?<!\d) (?=\d)| (?=\(|[xyz]\b)|(?<=[\dxyz]) (?=[A-Z])", "", text)
    for spelling, group in _LIGANDS.items():
        text = re.sub(spelling, group, text) if not re.fullmatch(spelling, text) else ""
    text = re.sub(r"(?<=\.\d),|(?<=\.\d\d),", "", text)
    total: Composition = {}
    try:
        for part in text.split("·"):
            count = re.match(rf"(?:{_NUMBER}|[xn](?=H2O))?" if "·" in text else "", part)
            assert count is not None
            body = part[count.end() :]
            atoms, end = _group(body, 0)
            if end < len(body) or not _is_believable(body, atoms):
                return None
            _add(total, atoms, _amount(count[0]))
    except _NotAFormula:
        return None
    return total


def written(composition: Composition) -> str:
    """As in "La:0.6 Sr:0.4 Co:1 O:3-δ"."""
    return " ".join(f"{symbol}:{_text(amount)}" for symbol, amount in composition.items())


def _group(text: str, place: int) -> tuple[Composition, int]:
    """The atoms from `place` up to a closing bracket or the end, and where they stop."""
    atoms: Composition = {}
    while place < len(text) and text[place] not in ")]}":
        if text[place] in _CLOSING:
            inner, end = _group(text, place + 1)
            is_valence = re.fullmatch("[IV]+", text[place + 1 : end])
            if is_valence or text[end : end + 1] != _CLOSING[text[place]]:
                raise _NotAFormula
            place = end + 1
        else:
            symbols = (text[place : place + size] for size in (2, 1))
            symbol = next(filter(element_names().__contains__, symbols), None)
            if symbol is None:
                raise _NotAFormula
            inner, place = {symbol: 1.0}, place + len(symbol)
        count = _AMOUNT.match(text, place)
        assert count is not None
        _add(atoms, inner, _times(_amount(count[1]), _amount(count[2] or count[3])))
        place = count.end()
    if not atoms:
        raise _NotAFormula
    return atoms, place


def _is_believable(text: str, atoms: Composition) -> bool:
    """Whether this is no acronym, sample name or formula with a stray digit."""
    if len(atoms) == 1:
        return text in atoms or text in _MOLECULES
    if text in _CAPITALS:
        return True
    if _LOOKALIKES.fullmatch(text) or _ALLOY.fullmatch(text):
        return False
    if re.search(r"(?:\d\d|\)\d+)H2O$", text):
        return False
    if re.fullmatch(r"[A-Z]+(?:\d*|x)", text) or re.fullmatch(r"[A-Z]\d[A-Z]{2,}[^HOF\d]", text):
        return bool(_WITH_ONE_COUNT.fullmatch(text))
    # No compound has more than four oxygens to each other atom: a citation has run in.
    numbers = [amount for amount in atoms.values() if isinstance(amount, float)]
    oxygen = atoms.get("O", 0.0)
    if isinstance(oxygen, str) or len(numbers) < len(atoms):
        return True
    return oxygen <= 4 * (sum(numbers) - oxygen) and not re.search(r"^\D+\d{3,}$", text)


def _amount(text: str | None) -> Amount:
    if not text:
        return 1.0
    if re.search("[a-zα-ω]", text):
        return text
    if re.search(r"[-+±]|^0\d|^0$", text):
        raise _NotAFormula
    above, _, below = text.partition("/")
    if below == "0":
        raise _NotAFormula
    return float(above) / float(below or 1)


def _add(total: Composition, atoms: Composition, count: Amount) -> None:
    for symbol, each in atoms.items():
        old, new = total.get(symbol), _times(count, each)
        if isinstance(old, float) and isinstance(new, float):
            total[symbol] = round(old + new, 9)
        else:
            total[symbol] = new if old is None else f"{_text(old)}+{_text(new)}"


def _times(one: Amount, other: Amount) -> Amount:
    if isinstance(one, float) and isinstance(other, float):
        return round(one * other, 9)
    if 1.0 in (one, other):
        return other if one == 1.0 else one
    factors = sorted((one, other), key=lambda factor: isinstance(factor, str))
    return "".join(
        f"({factor})" if isinstance(factor, str) and len(factor) > 1 else _text(factor)
        for factor in factors
    )


def _text(amount: Amount) -> str:
    return amount if isinstance(amount, str) else f"{amount:g}"
