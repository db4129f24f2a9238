# ruff: noqa: E501 - each export stands on one line, as its program writes it
import io

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from matsci.formats.base import Source
from matsci.formats.papers.tables import columns_of
from tests.papers import paper, read

TEXT = "Li2O lasted 10³ cycles at 80 °C; the yield, 12%, rose."
TAGGED = "Li<inf>2</inf>O lasted 10<sup>3</sup> cycles at 80 °C; the yield, 12%, rose."
META = {"title": "Thin films", "doi": "10.1000/x1", "year": 2021}

EXPORTS = {
    "scopus.csv": f'"Authors","Title","Year","DOI","Abstract"\r\n"A, B.","Thin films","2021","10.1000/x1","{TAGGED}"\r\n"C, D.","Other","2020","","[No abstract available]"\r\n',
    "zotero.csv": f'"Key","Publication Year","Title","DOI","Abstract Note","Date"\n"K","2021","Thin films","10.1000/x1","{TEXT}","2021-03"',
    "excel.csv": f'sep=;\r\nSearch results\r\n\r\nTITLE ;Doi;Year;ABSTRACT\r\nThin films;https://doi.org/10.1000/x1;2021.0;"{TEXT}" \r\n;;;\r\n',
    "savedrecs.txt": f"PT\tAU\tTI\tAB\tPY\tDI\r\nJ\tA, B\tThin films\t{TEXT}\t2021\t10.1000/x1\t\r\n",
    "plain.tsv": f"title\ttext\tdoi\tyear\nThin films\t{TEXT}\t10.1000/x1\t2021\n",
    "wos.txt": f"FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU A, B\nTI Thin\n   films\nAB {TEXT[:11]}\n   {TEXT[12:]}\nPY 2021\nDI 10.1000/x1\nER\n\nEF",
    "scopus.ris": f"TY  - JOUR\r\nTI  - Thin films\r\nPY  - 2021\r\nDO  - 10.1000/x1\r\nAB  - {TAGGED}\r\nER  - \r\n",
    "publisher.txt": f"Provider: A Publisher\n\nTY  - JOUR\nT1  - Thin films\nY1  - 2021/03/04\nDO  - https://doi.org/10.1000/x1\nN2  - {TEXT[:11]}\n{TEXT[12:]}\nER  -",
    "scopus.bib": f"Scopus\nEXPORT DATE: 4 March 2021\n\n@ARTICLE{{Van Author2021,\n title = {{Thin films}},\n year = {{2021}},\n doi = {{10.1000/x1}},\n abstract = {{{TAGGED}}}\n}}",
    "zotero.bib": "@article{a,\n title = {Thin {films}},\n doi = {10.1000/x1},\n abstract = {Li{\\textless}sub{\\textgreater}2{\\textless}/sub{\\textgreater}O lasted 10$^{\\textrm{3}}$ cycles at 80 °C; the yield, 12\\%, rose.},\n month = mar,\n year = 2021,\n}",
    "strings.bib": f'@string{{tf = "Thin films"}}\n@article{{a,\n title = tf,\n year = 2021,\n doi = {{10.1000/x1}},\n abstract = {{{TEXT}}}\n}}',
    "wos.bib": f"@article{{ WOS:1,\nTitle = {{{{Thin\n   films}}}},\nYear = {{{{2021}}}},\nDOI = {{{{10.1000/x1}}}},\nAbstract = {{{{{TEXT}}}}},\n}}",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_abstract(tmp_path, name, encoding):
    document = paper(tmp_path, name, EXPORTS[name].encode(encoding))
    assert (document.text, document.meta) == (TEXT, META)


def test_xlsx_keeps_raised_text_and_finds_its_sheet(tmp_path):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Query", "garnet"])
    before, after = TEXT.split("³")
    abstract = CellRichText(before, TextBlock(InlineFont(vertAlign="superscript"), "3"), after)
    sheet = book.create_sheet()
    for row in (["Results"], [], ["Title", "DOI", "Year", "Abstract"], [*META.values(), abstract]):
        sheet.append(row)
    book.save(file)
    document = paper(tmp_path, "results.xlsx", file.getvalue())
    assert (document.text, document.meta) == (TEXT, META)
    assert "damaged" in read(tmp_path, "cut.xlsx", file.getvalue()[:3000]).error


def test_xls_as_web_of_science_saves_it(tmp_path):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("savedrecs")
    for y, row in enumerate(
        (["Article Title", "DOI", "Publication Year", "Abstract"], META.values())
    ):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell)
    before, after = TEXT.split("³")
    raised = xlwt.easyfont("escapement superscript")
    sheet.write_rich_text(1, 3, [before, ("3", raised), (after, xlwt.Font())])
    book.save(file)
    document = paper(tmp_path, "savedrecs.xls", file.getvalue())
    assert (document.text, document.meta) == (TEXT, META)


def test_a_column_with_another_name_is_asked_for_and_can_be_picked(tmp_path):
    content = "Nr;Resumen\n7;The gel was dried.\n"
    assert '"Nr", "Resumen"' in read(tmp_path, "a.csv", content).error
    assert columns_of(Source(tmp_path / "a.csv", "a.csv")) == ["Nr", "Resumen"]
    document = paper(tmp_path, "a.csv", content, columns={"text": "resumen", "id": "Nr"})
    assert (document.name, document.text) == ("7", "The gel was dried.")
    assert 'no column "Other"' in read(tmp_path, "a.csv", content, columns={"text": "Other"}).error


def test_an_unquoted_comma_never_cuts_the_text(tmp_path):
    content = "id,text,note\n1,It was dried.,\n2,It was heated, then cooled.,\n"
    assert "line 3: this row has 4 cells" in read(tmp_path, "a.csv", content).error
    spare = read(tmp_path, "a.csv", "id,text,note\n1,One.,old,\n2,Two.,,,\n")
    assert [document.text for document in spare.documents] == ["One.", "Two."]


def test_a_record_with_no_abstract_is_counted(tmp_path):
    assert read(tmp_path, "a.csv", EXPORTS["scopus.csv"]).notes == {
        "rows with no abstract left out": 1
    }
    assert "with abstracts" in read(tmp_path, "a.ris", "TY  - JOUR\nTI  - Films\nER  - \n").error


@pytest.mark.parametrize(
    "notice", ["© 2021 A Publisher Ltd. All rights reserved.", "(C) 2021 Publisher"]
)
def test_a_copyright_notice_moves_to_the_details(tmp_path, notice):
    document = paper(tmp_path, "a.csv", f'Title,Abstract\nFilms,"{TEXT} {notice}"\n')
    assert (document.text, document.meta["copyright"]) == (TEXT, notice)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", 'id,text\n1,"One ""wet""\nline.\n\nTwo."\n', ['One "wet" line.\n\nTwo.']),
        ("a.csv", "text\nIt is hot, dry; and dense.\n", ["It is hot, dry; and dense."]),
        ("a.csv", "id,text\n1,One.\nid,text\n2,Two.\n", ["One.", "Two."]),
        ("a.tsv", 'title\ttext\n"Green" films\tOne.\nDiscs\tTwo.\n', ["One.", "Two."]),
        (
            "a.txt",
            'PT\tTI\tAB\nJ\t"Films\tIt is very dense.\nJ\t2"\tTwo.\n',
            ["It is very dense.", "Two."],
        ),
        (
            "a.ris",
            "TY  - JOUR\nAB  - It absorbs\nUV - visible light.\nER  -\n",
            ["It absorbs UV - visible light."],
        ),
        ("a.ris", "TY  - JOUR\nAB  - One.\nTY  - JOUR\nAB  - Two.\n", ["One.", "Two."]),
        ("a.bib", "@article{k, abstract={One.}}\n@article{k, abstract={Two.}}", ["One.", "Two."]),
    ],
)
def test_awkward_records_are_read_whole(tmp_path, name, content, texts):
    assert [document.text for document in read(tmp_path, name, content).documents] == texts


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        ("Up 12% in R&D, to ~5 nm for $3 or $4.", "Up 12% in R&D, to ~5 nm for $3 or $4."),
        ('Au@Pd {111} facets on a 2" wafer.', 'Au@Pd {111} facets on a 2" wafer.'),
        (
            r"${\mathrm{Fe}}_{2}$O$_3$ at $5\ifmmode\times\else\texttimes\fi{}{10}^{\ensuremath{-}3}$",
            "Fe2O3 at 5×10⁻³",
        ),
        (r"800~$^\circ$C, 5 $\mu$m, 3 {\AA}, {[}110]", "800 °C, 5 μm, 3 Å, [110]"),
        (r"10\textsuperscript{3} of M{\"o}ssbauer", "10³ of Mössbauer"),
        (r"5 $\upmu{\rm m}$ at 9\degree C, or 5 \um", r"5 μm at 9°C, or 5 \um"),
    ],
)
def test_latex_becomes_text(tmp_path, latex, text):
    assert paper(tmp_path, "a.bib", f"@article{{k,\n abstract = {{{latex}}}\n}}").text == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'id,text\n1,One.\n2,"Two.\n3,Three.\n', "line 3: a quote"),
        ("a.csv", "id,text\n1,One.\n2,Hot, dry.\n", "line 3: this row has 3 cells"),
        (
            "a.bib",
            "@article{a, abstract={One.}}\n@article{b, abstract={Two.\n",
            "line 2: this entry",
        ),
    ],
)
def test_a_broken_record_is_refused_by_its_line(tmp_path, name, content, cause):
    assert cause in read(tmp_path, name, content).error


def test_prose_with_commas_is_no_table(tmp_path):
    content = (
        "Abstract\nThe gel was dried, milled and then fired in air.\nIt cracked, sadly, in two.\n"
    )
    assert read(tmp_path, "paper.txt", content).format == "text"


def test_ris_records_are_read_with_a_type_in_words_or_none(tmp_path):
    content = "TY  - Journal Article\nAB  - Urea melts.\nER  -\n\nAB  - ZnO grows.\nER  -\n"
    file = read(tmp_path, "a.ris", content)
    assert [document.text for document in file.documents] == ["Urea melts.", "ZnO grows."]


def test_a_missing_comma_in_bibtex_is_refused(tmp_path):
    content = "\n@article{a,\n abstract = {Urea melts.}\n year = {2020}\n}"
    assert read(tmp_path, "a.bib", content).error.startswith("a.bib line 2: this entry is broken")


def test_what_a_table_does_not_give_is_reported(tmp_path):
    file = read(tmp_path, "a.csv", "id,text,Label\n1,Urea melts\nslowly.\n2,#NAME?,x\n")
    assert list(file.notes) == [
        'tables whose "Label" column is not read as labels',
        "rows too short to hold text, as after an unquoted line break",
        "rows with no abstract left out",
    ]
