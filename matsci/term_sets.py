"""Terms to start a map from, after the three kinds of figure in the MaterialBERT paper."""

from matsci.term_maps import Arrow, Term

TermSet = tuple[list[Term], list[Arrow]]


def _derived(group: str, bases: str, endings: dict[str, str]) -> TermSet:
    """Each base with what is made from it. An ending's ~ stands for the base less its last e."""
    terms, arrows = [Term(base, group) for base in bases.split()], []
    for kind, ending in endings.items():
        for base in bases.split():
            made = base.removesuffix("e") + ending[1:] if ending[0] == "~" else base + ending
            terms.append(Term(made, kind))
            arrows.append(Arrow(f"{kind} of", base, made))
    return terms, arrows


_CLASSES = {
    "metal": "iron, copper, nickel, titanium, aluminium, stainless steel, brass, tungsten",
    "semiconductor": "silicon, germanium, gallium arsenide, indium phosphide, cadmium telluride",
    "ceramic": "alumina, zirconia, silicon nitride, barium titanate, mullite, hydroxyapatite",
    "polymer": "polystyrene, polyethylene, nylon, polyimide, epoxy resin, cellulose",
    "solvent": "ethanol, acetone, toluene, chloroform, dimethylformamide",
}

TERM_SETS: dict[str, TermSet] = {
    "Elements and their compounds": _derived(
        "element",
        "calcium iron lithium magnesium titanium zinc",
        {"oxide": " oxide", "carbide": " carbide", "chloride": " chloride"},
    ),
    "Classes of material": (
        [Term(words, group) for group, own in _CLASSES.items() for words in own.split(", ")],
        [],
    ),
    "Alkanes and functional groups": _derived(
        "alkane",
        "propane butane pentane hexane heptane octane",
        {"acid": "~oic acid", "alcohol": "~ol", "amine": "~amine"},
    ),
}
