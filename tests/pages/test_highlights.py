from matsci.annotations import Span
from pages.highlights import marked


def test_text_and_type_names_stay_text():
    html = marked("<b>Li*x*</b> ok", [Span(10, 22, "<i>")], start=10)
    assert html == "<mark>&lt;b&gt;Li*x*&lt;/b&gt;<small>&lt;i&gt;</small></mark> ok"


def test_nested_spans_repeat_no_words():
    html = marked("zinc oxide", [Span(0, 10, "Material"), Span(0, 4, "Metal")])
    assert html == "<mark>zinc<small>Metal</small></mark><mark> oxide<small>Material</small></mark>"
