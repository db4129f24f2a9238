import pytest

from matsci.formats.papers import trees
from tests.papers import paper, read, sections

META = {"title": "Li2O cells", "doi": "10.1000/x1", "year": 2021}
SECTIONS = [
    ("title", "Title", "Li2O cells"),
    ("abstract", "Abstract", "They last."),
    ("body", "Results / Cycling", "Cells lasted 10³ cycles at pH 7 [12], with α = 2."),
    ("caption", "Captions", "Capacity in mA h g⁻¹."),
]
JATS = """<?xml version="1.0"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS v1.2//EN" "JATS-archivearticle1.dtd">
<article><front><article-meta><article-id pub-id-type="doi">10.1000/x1</article-id>
<title-group><article-title>Li<sub>2</sub>O cells<xref ref-type="fn">*</xref></article-title>
</title-group><pub-date><year>2021</year></pub-date>
<abstract><title>Abstract</title><p>They last.</p></abstract></article-meta></front>
<body><sec><title>3. Results</title><sec><label>3.1</label><title>Cycling</title>
<p>Cells lasted 10<sup>3</sup> cycles <fig><label>Figure 1</label><caption><p>Capacity in
mA h g<sup>&minus;1</sup>.</p></caption><graphic xlink:href="f1"/></fig>at pH 7<xref
rid="B12">12</xref>, with &alpha; = 2.</p>
<table-wrap><table><tr><td>41</td></tr></table></table-wrap></sec></sec></body>
<back><ref-list><title>References</title><ref>A cited work.</ref></ref-list></back></article>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>Li<hi rend="subscript">2</hi>O cells</title></titleStmt><publicationStmt>
<date type="published" when="2021-03-04"/></publicationStmt><sourceDesc><biblStruct>
<idno type="DOI">10.1000/x1</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><abstract><div><p>They last.</p></div></abstract></profileDesc></teiHeader>
<text><body><div><head n="3.">Results</head></div><div><head n="3.1.">Cycling</head>
<p><s>Cells lasted 10<hi rend="superscript">3</hi> cycles at pH 7<ref type="bibr">12</ref>, with
α = 2.</s></p></div><figure><head>Fig. 1</head><label>1</label><figDesc>Capacity in mA h g<hi
rend="superscript">-1</hi>.</figDesc></figure></body><back><div type="references"><listBibl>
<biblStruct><title>A cited work</title></biblStruct></listBibl></div></back></text></TEI>"""
ELSEVIER = """<!DOCTYPE article PUBLIC "-//ES//DTD journal article DTD version 5.4.0//EN" "a.dtd">
<article><item-info><ce:doi>10.1000/x1</ce:doi><ce:copyright year="2021"/></item-info>
<ce:floats><ce:figure><ce:label>Fig. 1</ce:label><ce:caption><ce:simple-para>Capacity in mA h
g<ce:sup>−1</ce:sup>.</ce:simple-para></ce:caption></ce:figure></ce:floats>
<head><ce:title>Li<ce:inf>2</ce:inf>O cells</ce:title><ce:abstract><ce:section-title>Abstract
</ce:section-title><ce:simple-para>They last.</ce:simple-para></ce:abstract></head>
<body><ce:sections><ce:section><ce:label>3</ce:label><ce:section-title>Results</ce:section-title>
<ce:section><ce:section-title>Cycling</ce:section-title><ce:para>Cells lasted<ce:hsp/><mml:math>
<mml:msup><mml:mn>10</mml:mn><mml:mn>3</mml:mn></mml:msup></mml:math> cycles at pH 7<ce:cross-ref
refid="br0120">12</ce:cross-ref>, with α = 2.</ce:para></ce:section></ce:section></ce:sections>
</body><tail><ce:bibliography><ce:bib-reference>A cited work.</ce:bib-reference></ce:bibliography>
</tail></article>"""
ELSEVIER_SERVICE = (
    '<full-text-retrieval-response xmlns="urn:a" xmlns:ce="urn:c" xmlns:mml="urn:m"><originalText>'
    + ELSEVIER.partition("\n")[2]
    + "</originalText></full-text-retrieval-response>"
)
HTML = """<!DOCTYPE html><html><head><title>Site</title><script>var a = 1;</script>
<meta name="citation_doi" content="10.1000/x1"><meta name="citation_date" content="2021/03/04">
</head><body><nav>Journals</nav><article><h1>Li<sub>2</sub>O cells</h1>
<div class="authors">First Author</div><ul><li><a href="/pdf">Download PDF</a></li></ul>
<h2>Abstract</h2><p>They last.<h2>3 Results</h2><h3>Cycling</h3>
<p>Cells lasted 10<small><sup>3</sup></small> cycles at pH&nbsp;7<sup><a href="#ref12">12</a></sup>,
with &alpha; = 2.</p><figure><img src="f1"><figcaption>Capacity in mA h g<span
style="vertical-align: super">-1</span>.</figcaption></figure><table><tr><th>Cell<td>41</table>
<h2>References</h2><ol><li>A cited work.</ol></article><footer>Cookies</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("jats", JATS),
        ("tei", TEI),
        ("elsevier", ELSEVIER),
        ("elsevier", ELSEVIER_SERVICE),
        ("html", HTML),
    ],
    ids=["jats", "tei", "elsevier", "service", "html"],
)
def test_every_markup_gives_the_same_paper(tmp_path, format, content, encoding):
    file = read(tmp_path, "paper.dat", content.encode(encoding))
    assert (file.error, file.format) == (None, format)
    assert sections(file.documents[0]) == SECTIONS
    assert file.documents[0].meta == META
    assert file.notes["reference lists left out"] == 1


def body(content, prologue=""):
    return f"{prologue}<article><body><p>{content}</p></body></article>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<tex-math>$10^{-3}\\,\\mathrm{S}$</tex-math>", "10⁻³ S"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "(1/2)"),
        ("Fm<math><mover><mn>3</mn><mo>¯</mo></mover></math>m", "Fm3\u0304m"),
        (
            'It is.<sup><xref ref-type="bibr">1</xref>−<xref ref-type="bibr">3</xref></sup>',
            "It is [1−3].",
        ),
        (
            'At 5 K [<xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref>].',
            "At 5 K [1,2].",
        ),
        ('It holds (<xref ref-type="bibr">Author, 2020</xref>).', "It holds (Author, 2020)."),
    ],
)
def test_formulae_and_citations(tmp_path, markup, text):
    assert paper(tmp_path, "paper.xml", body(markup)).text == text


def test_a_set_of_articles_gives_a_document_for_each(tmp_path):
    one = JATS[JATS.index("<article>") :]
    content = f"<pmc-articleset>{one}{one.replace('x1', 'x2')}</pmc-articleset>"
    assert [d.name for d in read(tmp_path, "set.xml", content).documents] == [
        "10.1000/x1",
        "10.1000/x2",
    ]


def test_a_caption_in_a_table_that_only_frames_its_figure_is_kept(tmp_path):
    content = "<p>It is dense.</p><table><tr><td><img></td></tr><tr><td><b>Fig. 1</b> A disc."
    assert sections(paper(tmp_path, "a.html", content))[1] == (
        "caption",
        "Captions",
        "Fig. 1 A disc.",
    )


def test_xml_never_reads_an_outside_entity_or_dtd(tmp_path):
    (tmp_path / "note.txt").write_text("private words")
    (tmp_path / "outer.dtd").write_text('<!ENTITY own "private words">')
    for prologue in (
        f'<!DOCTYPE article [<!ENTITY own SYSTEM "{(tmp_path / "note.txt").as_uri()}">]>',
        f'<!DOCTYPE article SYSTEM "{(tmp_path / "outer.dtd").as_uri()}">',
        f'<!DOCTYPE article [<!ENTITY % d SYSTEM "{(tmp_path / "outer.dtd").as_uri()}"> %d;]>',
    ):
        file = read(tmp_path, "paper.xml", body("It says &own;.", prologue))
        assert "entity" in file.error
        assert "private" not in file.error


def test_an_entity_of_the_file_s_own_is_read_until_it_grows_too_large(tmp_path):
    own = '<!DOCTYPE article [<!ENTITY e0 "garnet">]>'
    assert paper(tmp_path, "paper.xml", body("A &e0;.", own)).text == "A garnet."
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert (
        "entity" in read(tmp_path, "paper.xml", body("&e9;", own.replace("]", levels + "]"))).error
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", JATS[:-200], "the XML is broken"),
        ("a.xml", body("x < 3 & y"), "the XML is broken"),
        ("a.xml", body("<i>" * 300 + "x" + "</i>" * 300), "nested more than 256"),
        ("a.html", "<html>" + "<div>" * 300 + "x", "nested more than 256"),
        ("a.xml", "<article><front></front></article>", "no abstract or body text"),
    ],
    ids=["cut short", "bare signs", "deep XML", "deep HTML", "no text"],
)
def test_bad_markup_is_refused(tmp_path, name, content, cause):
    assert cause in read(tmp_path, name, content).error


def test_nesting_below_the_limit_is_read(tmp_path):
    assert paper(tmp_path, "a.xml", body("<i>" * 240 + "It is." + "</i>" * 240)).text == "It is."


def test_markup_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "MAX_MARKUP_BYTES", 100)
    assert "MB of markup" in read(tmp_path, "a.xml", JATS).error
