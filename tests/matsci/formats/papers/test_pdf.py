from itertools import chain, zip_longest

import pytest

from matsci.formats.papers.pdf.hyphens import Hyphens
from tests.papers import column, line, paper, pdf, read, sections

PROSE = """
The oxides were weighed out in a glove box and then
ground together in an agate mortar for half an hour.
The mixture was pressed into discs and fired in air.
"""
JOINED = " ".join(PROSE.split())
LEFT = """
Garnets conduct lithium well enough to replace the
liquid in a cell.^{1,2} Their ﬁlms are, however, hard to den-
sify without any loss of lithium at high temperature.
>We describe a route that gives dense ceramics with
a conductivity of 10^{-3} S cm^{-1} at pH 7^{12} and that uses
"""
RIGHT = """
only Li_{2}CO_{3} and ZrO_{2} as its precursors, so that the Ta-
doped powder can be made in any laboratory that has
a furnace. The grains of this powder are about 5 @{m}m
wide, and they grow very little while the pellets are
"""
REFERENCES = """
[1] A. Author and B. Writer, J. Garnets 12, 345 (2019).
[2] C. Scribe, D. Penman, Oxide Lett. 3, 21 (2020).
"""


def head(number):
    return [
        line(50, 40, "Oxide Letters 7 (2021) 100-104", 8),
        line(290, 810, str(99 + number), 8),
    ]


def article(across=False):
    left, right = column(50, 320, LEFT), column(310, 300, RIGHT)
    both = chain(*zip_longest(["", *left], right, fillvalue="")) if across else left + right
    first = [
        *head(1),
        line(50, 80, "Oxide Letters", 22, "sans"),
        *column(
            50, 130, "Dense Li_{7}La_{3}Zr_{2}O_{12} ceramics from a\nsimple route", 20, size=17
        ),
        line(50, 180, "First Author^{1}, Second Author^{2}", 11),
        line(50, 195, "Department of Chemistry, University of Somewhere", 8, "italic"),
        line(50, 220, "Abstract", font="bold"),
        *column(50, 235, PROSE, 11, size=9),
        line(50, 275, "Keywords: garnet; sintering; solid electrolyte", 9),
        line(50, 300, "1. Introduction", font="bold"),
        *both,
        line(50, 760, "https://doi.org/10.1000/oxide.2021.7", 7),
    ]
    second = [
        *head(2),
        line(90, 100, "Intensity (counts)", 8, "sans"),
        line(120, 180, "10 20 30 40", 8, "sans"),
        *column(
            50,
            200,
            "*{Fig. 1.} Diffraction patterns of the powder before and\nafter ﬁring.",
            10,
            size=8,
        ),
        line(50, 250, "sintered."),
        line(50, 280, "2. Experimental", font="bold"),
        line(50, 300, "2.1. Synthesis", font="italic"),
        *column(50, 315, PROSE),
        line(310, 100, "References", font="bold"),
        *column(310, 115, REFERENCES, 10, size=8),
    ]
    return pdf(first, second)


def text_of(folder, *pages, **options):
    return paper(folder, "paper.pdf", pdf(*pages, **options)).text


@pytest.mark.parametrize("across", [False, True])
def test_a_paper_in_two_columns_reads_as_it_is_printed(tmp_path, across):
    document = paper(tmp_path, "garnet.pdf", article(across))
    title = "Dense Li7La3Zr2O12 ceramics from a simple route"
    assert document.meta == {"title": title, "doi": "10.1000/oxide.2021.7", "year": 2021}
    assert sections(document) == [
        ("title", "Title", title),
        ("abstract", "Abstract", JOINED),
        (
            "body",
            "Introduction",
            "Garnets conduct lithium well enough to replace the liquid in a cell [1,2]. Their "
            "films are, however, hard to densify without any loss of lithium at high "
            "temperature.\n\n"
            "We describe a route that gives dense ceramics with a conductivity of 10⁻³ S cm⁻¹ at "
            "pH 7 [12] and that uses only Li2CO3 and ZrO2 as its precursors, so that the Ta-doped "
            "powder can be made in any laboratory that has a furnace. The grains of this powder "
            "are about 5 μm wide, and they grow very little while the pellets are",
        ),
        ("body", "Introduction", "sintered."),
        ("body", "Experimental / Synthesis", JOINED),
        (
            "caption",
            "Captions",
            "Fig. 1. Diffraction patterns of the powder before and after firing.",
        ),
    ]
    assert [section.page for section in document.sections] == [1, 1, 1, 2, 2, 2]
    assert "pellets are sintered." in document.text


def test_a_first_page_with_the_history_beside_the_abstract(tmp_path):
    history = "Article history:\nReceived 2 May 2018\nAvailable online 3 January 2019"
    page = [
        line(220, 70, "Contents lists available at the publisher", 8, "sans"),
        line(230, 95, "Oxide Ceramics", 14),
        line(40, 170, "Dense garnet ceramics from a simple route", 13.4),
        line(40, 195, "First Author^{a,*}, Second Author^{b}", 10.5),
        line(
            40, 210, "^{a} Key Laboratory of Oxides, Some University, Town, Country", 6.4, "italic"
        ),
        line(40, 250, "a r t i c l e i n f o", 9),
        *column(40, 270, history, 8.5, size=6.4, font="italic"),
        *column(40, 310, "Keywords:\nSolid electrolyte\nSintering of thin discs", 8.5, size=6.4),
        line(200, 250, "a b s t r a c t", 9),
        *column(200, 270, PROSE, 9.5, size=7.2),
        line(260, 298.5, "© 2018 A Publisher Ltd. All rights reserved.", 7.2),
        line(40, 370, "1. Introduction", 8, "bold"),
        *column(40, 390, PROSE + "All of the discs that came out of the furnace in", 10.5, size=8),
        line(40, 700, "* Corresponding author. Tel.: +00 000 0000.", 6.4),
        line(40, 760, "https://doi.org/10.1000/x1", 6.4),
        *column(300, 370, "one piece were polished on both of their faces." + PROSE, 10.5, size=8),
    ]
    document = paper(tmp_path, "paper.pdf", pdf(page))
    title = "Dense garnet ceramics from a simple route"
    assert document.meta == {"title": title, "doi": "10.1000/x1", "year": 2019}
    middle = "All of the discs that came out of the furnace in one piece were polished on both of"
    assert sections(document)[1:] == [
        ("abstract", "Abstract", JOINED),
        ("body", "Introduction", f"{JOINED} {middle} their faces. {JOINED}"),
    ]


def test_what_is_left_out_is_reported(tmp_path):
    notes = read(tmp_path, "garnet.pdf", article()).notes
    assert notes["reference lists left out"] == 1
    assert notes["lines in figures, tables and equations left out"] >= 2


def test_references_with_no_heading_are_left_out(tmp_path):
    page = column(50, 200, PROSE) + column(50, 300, REFERENCES)
    assert text_of(tmp_path, page) == JOINED


def test_methods_after_the_references_are_kept(tmp_path):
    page = [
        *column(50, 200, PROSE),
        line(50, 260, "References", font="bold"),
        *column(50, 275, REFERENCES, size=8),
        line(50, 320, "Methods", font="bold"),
        *column(
            50,
            335,
            "*{Ball milling.} " + PROSE.strip().replace(" and then\n", "\nand then "),
            10,
            size=8,
        ),
    ]
    document = paper(tmp_path, "paper.pdf", pdf(page))
    assert sections(document)[1:] == [("body", "Methods / Ball milling", JOINED)]


def test_text_that_follows_the_references_with_no_heading_is_kept(tmp_path):
    page = [line(50, 260, "References", font="bold"), *column(50, 275, REFERENCES)]
    page += column(50, 200, PROSE) + column(50, 350, PROSE.strip() + PROSE)
    assert text_of(tmp_path, page) == f"{JOINED}\n\n{JOINED} {JOINED}"


def test_a_double_spaced_manuscript_loses_its_line_numbers(tmp_path):
    numbers = column(25, 200, "\n".join(map(str, range(1, 7))), 24)
    page = chain(*zip(numbers, column(50, 200, PROSE.strip() + PROSE, 24), strict=True))
    assert text_of(tmp_path, page) == f"{JOINED} {JOINED}"


def test_a_table_is_left_out_and_its_caption_kept(tmp_path):
    rows = [("Sample", "Density", "Grain size"), ("First", "4.9", "12"), ("Second", "5.1", "7")]
    cells = [
        line(50 + 70 * x, 285 + 12 * y, cell, font="roman" if y else "bold")
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    ]
    caption = line(50, 270, "*{Table 1.} Density of the discs.")
    page = [*column(50, 200, PROSE), caption, *cells, *column(50, 340, PROSE)]
    assert sections(paper(tmp_path, "paper.pdf", pdf(page))) == [
        ("body", "", JOINED),
        ("caption", "Captions", "Table 1. Density of the discs."),
        ("body", "", JOINED),
    ]


@pytest.mark.parametrize(
    "caption", ["*{Fig. 3} pH of the gel", "Fig. 3 (a–c) Images of the gel", "FIGURE S3 | The gel"]
)
def test_captions_as_publishers_set_them(tmp_path, caption):
    page = [*column(50, 200, PROSE), line(50, 300, caption, 8)]
    last = sections(paper(tmp_path, "paper.pdf", pdf(page)))[-1]
    assert last == ("caption", "Captions", caption.replace("*{", "").replace("}", ""))


def test_a_page_that_opens_with_a_figure_s_name_has_no_caption(tmp_path):
    first = column(50, 600, PROSE + "The patterns of all these discs are compared in")
    second = column(50, 200, "Fig. 2. The peaks are sharp, and none is unknown.")
    document = paper(tmp_path, "paper.pdf", pdf(first, second))
    assert "compared in Fig. 2. The peaks" in document.text
    assert {section.kind for section in document.sections} == {"body"}


def test_a_word_broken_between_pages_is_whole(tmp_path):
    first = column(50, 600, PROSE + "Each of the discs was then left in the oven over-")
    document = paper(tmp_path, "paper.pdf", pdf(first, [line(50, 200, "night to dry.")]))
    assert document.text.endswith("oven overnight to dry.")
    assert sections(document)[-1][2] == "to dry."


def test_text_that_is_cropped_away_or_slanting_is_not_read(tmp_path):
    cropped = ["q 300 100 50 50 re W n\n", *column(50, 204, PROSE.upper()), "Q\n"]
    watermark = ["q 0.7 0.7 -0.7 0.7 400 0 cm\n", line(0, 500, "Accepted manuscript", 40), "Q\n"]
    assert text_of(tmp_path, column(50, 200, PROSE) + cropped + watermark) == JOINED


def test_a_page_on_its_side_is_read(tmp_path):
    page = ["q 0 1 -1 0 842 0 cm\n", *column(50, 200, PROSE), "Q\n"]
    assert text_of(tmp_path, page, page_entries="/Rotate 90") == JOINED


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ([line(72, 72, "TiO2 was dried.")], "TiO2 was dried."),
        ([line(72, 300, "It was ﬁred at 800 *{8}C in air.")], "It was fired at 800 °C in air."),
        ([line(72, 300, "It was ﬁred at 800 ^{o}C in air.")], "It was fired at 800 °C in air."),
        ([line(72, 300, "It rose by 10^{\x013} in air.")], "It rose by 10⁻³ in air."),
        (
            [
                line(72, 300, "It lasted 10"),
                line(124, 300, "cycles in air."),
                line(117, 296, "3", 7),
            ],
            "It lasted 10³ cycles in air.",
        ),
        (
            column(72, 300, "The gel was calci-\nned in air.")
            + column(300, 300, "It was then\nmilled by hand."),
            "The gel was calcined in air.\n\nIt was then milled by hand.",
        ),
        (
            [
                line(50, 212, "T", 28),
                *column(68, 200, "he gel was dried in air and then it\nwas milled."),
            ],
            "The gel was dried in air and then it was milled.",
        ),
    ],
)
def test_small_pages(tmp_path, drawn, expected):
    assert text_of(tmp_path, drawn) == expected


def test_the_properties_give_the_doi_and_a_cited_doi_does_not(tmp_path):
    page = column(50, 200, PROSE + "It follows a recipe (doi:10.1000/other) for the most part.")
    assert "doi" not in paper(tmp_path, "a.pdf", pdf(page)).meta
    stated = pdf(page, info="/Subject (Oxide Letters, doi:10.1000/own)")
    assert paper(tmp_path, "b.pdf", stated).meta["doi"] == "10.1000/own"


SCAN = ["q 595 0 0 842 0 0 cm /Picture Do Q\n"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(SCAN, SCAN), "probably a scan"),
        (pdf([*SCAN, line(50, 400, "This copy was downloaded by a library.")]), "probably a scan"),
        (pdf([line(50, 400, "\x01\x03\x04\x05 \x06\x07\x0e\x0f")]), "which letters"),
        (b"%PDF-1.4\n1 0 obj <<", "damaged"),
        (pdf(*[[]] * 2001), "limit is 2,000"),
    ],
    ids=["scan", "stamped scan", "no letters", "cut short", "too long"],
)
def test_a_pdf_without_readable_text_is_refused(tmp_path, content, cause):
    assert cause in read(tmp_path, "paper.pdf", content).error


def test_a_scanned_page_among_others_is_reported_and_one_with_ocr_is_read(tmp_path):
    long = PROSE.strip() + PROSE
    file = read(tmp_path, "paper.pdf", pdf(SCAN + column(50, 200, long), SCAN))
    assert file.documents[0].text == f"{JOINED} {JOINED}"
    assert file.notes["scanned pages with no text left out"] == 1


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("was calci-", "ned", "was calcined"),
        ("was calci\xad", "ned", "was calcined"),
        ("a spin-", "coater", "a spin-coater"),
        ("the nano-", "rods", "the nanorods"),
        ("the carbon-", "based", "the carbon-based"),
        ("an X-", "ray", "an X-ray"),
        ("a Li2O-", "poor", "a Li2O-poor"),
        ("at 500-", "600", "at 500-600"),
        ("at 500 -", "600", "at 500 - 600"),
        ("micro-", "and nano", "micro- and nano"),
        ("in mg/", "mL", "in mg/mL"),
    ],
)
def test_a_hyphen_at_a_line_s_end(end, start, joined):
    hyphens = Hyphens(["The spin-coater made nanorods, and nano sized rods."])
    assert hyphens.line_end(end, start) + start == joined
