"""Which data sets there are, on what terms, and where each is published."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Dataset:
    """`schema` names a built-in schema.

    `checksum` covers the corpus's files and not the archive, whose bytes a host may change.
    """

    name: str
    description: str
    licence: str
    citation: str
    schema: str
    urls: tuple[str, ...]
    checksum: str


_MSPT = Dataset(
    "mspt",
    "MSPT, 230 synthesis procedures with their materials, operations, conditions and links",
    "MIT",
    "Mysore et al. (2019). The Materials Science Procedural Text Corpus: Annotating Materials "
    "Synthesis Procedures with Shallow Semantic Structures. doi:10.18653/v1/W19-4007",
    "synthesis",
    (
        "https://github.com/olivettigroup/annotated-materials-syntheses/archive/"
        "dd6abd1774c8c573fa99ef937ee2c44301e021cc.zip",
    ),
    "100e4a43b684f48c9e94f71a906000f72f2a2a9610a27f9b7000f0d370b49810",
)
_MATSCHOLAR = Dataset(
    "matscholar",
    "Matscholar, sentences from abstracts with their materials, properties and methods",
    "CC BY 4.0 (as reported; the files state none)",
    "Weston et al. (2019). Named Entity Recognition and Normalization Applied to Large-Scale "
    "Information Extraction from the Materials Science Literature. doi:10.1021/acs.jcim.9b00470",
    "matscholar",
    tuple(
        "https://raw.githubusercontent.com/M3RG-IITD/MatSciBERT/"
        f"564750d9a8be0c058ee20f41def9c3de3718e079/ner/datasets/NER_MATSCHOLAR/{split}.txt"
        for split in ("train", "dev", "test")
    ),
    "782bb5548971bdee3eaef83edc9a837b32d33f2057a1c09fbc051b0c198c1e6f",
)
_SOFC = Dataset(
    "sofc-exp",
    "SOFC-Exp, 45 fuel-cell papers with experiments linked to materials, values and devices",
    "CC BY 4.0",
    "Friedrich et al. (2020). The SOFC-Exp Corpus and Neural Approaches to Information "
    "Extraction in the Materials Science Domain. doi:10.18653/v1/2020.acl-main.116",
    "sofc",
    (
        "https://github.com/boschresearch/sofc-exp_textmining_resources/archive/"
        "bbf75fdda4ba68fe8041fdc2780acd2a134e9770.zip",
    ),
    "4e0211c5d7902ec29fd5303d99d00f9117fcf3e217f5a830cee002c75602ba65",
)
_SOFC_SLOTS = replace(
    _SOFC,
    name="sofc-exp-slots",
    description="SOFC-Exp with each mention typed by its role, such as anode or power density",
    schema="sofc-slot",
)

DATASETS = {dataset.name: dataset for dataset in (_MSPT, _MATSCHOLAR, _SOFC, _SOFC_SLOTS)}
