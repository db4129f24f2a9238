import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.papers import paper, read, sections


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def test_a_manuscript_keeps_its_sections_scripts_and_captions(tmp_path):
    document = docx.Document()
    document.add_heading("Garnet cells", 0)
    document.add_paragraph().add_run("Abstract").bold = True
    document.add_paragraph("They last.")
    document.add_heading("2. Results", 1)
    document.add_paragraph().add_run("Cycling").bold = True
    paragraph = document.add_paragraph("Li")
    paragraph.add_run("2").font.subscript = True
    paragraph.add_run("O lasted 10")
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" cycles at pH 7")
    paragraph.add_run("12").font.superscript = True
    paragraph.add_run(".")
    for cell in document.add_table(1, 2).rows[0].cells:
        cell.text = "41"
    document.add_table(2, 1).cell(1, 0).text = "Figure 1. Capacity."
    document.add_heading("References", 1)
    document.add_paragraph("A cited work.")
    file = read(tmp_path, "draft.docx", saved(document))
    assert sections(file.documents[0]) == [
        ("title", "Title", "Garnet cells"),
        ("abstract", "Abstract", "They last."),
        ("body", "Results / Cycling", "Li2O lasted 10³ cycles at pH 7 [12]."),
        ("caption", "Captions", "Figure 1. Capacity."),
    ]
    assert file.notes["tables left out, but for their caption"] == 1


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, shown):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + shown + mark("end")


RAISED = '<w:vertAlign w:val="superscript"/>'
POWER = "<m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>3</m:t></m:r></m:sup></m:sSup>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>{run('6')}</w:ins>", "6"),
        (run("10") + field("ADDIN ZOTERO_ITEM CSL_CITATION {}", run("3", RAISED)), "10 [3]"),
        (run("10") + run("3", '<w:position w:val="6"/>'), "10³"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("m"), "5 μm"),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F0B0"/></w:r>' + run("C"), "5 °C"),
        (run("5") + run("1", "<w:vanish/>"), "5"),
        (f"<m:oMath>{POWER}</m:oMath>", "10³"),
    ],
    ids=["tracked", "citation", "raised by hand", "font", "symbol", "hidden", "equation"],
)
def test_text_is_read_as_word_shows_it(tmp_path, markup, text):
    document = docx.Document()
    content = f"<w:p {nsdecls('w', 'm')}>{run('It is ')}{markup}{run('.')}</w:p>"
    document.element.body.insert(0, parse_xml(content))
    assert paper(tmp_path, "draft.docx", saved(document)).text == f"It is {text}."


def test_a_damaged_or_old_file_is_refused_with_the_way_out(tmp_path):
    old = b"\xd0\xcf\x11\xe0" + bytes(600) + "WordDocument\0".encode("utf-16-le")
    for name, content in (("a.docx", saved(docx.Document())[:5000]), ("a.doc", old)):
        assert "Save it as .docx" in read(tmp_path, name, content).error
