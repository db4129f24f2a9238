from tests.labelled import read, refusal, relations_of, save, spans_of

TSV = """#FORMAT=WebAnno TSV 3.3
#T_SP=custom.Span|label
#T_RL=custom.Relation|label|BT_custom.Span


#Text=𝛾 alumina at 90°C
1-1\t0-2\t𝛾\tRaw\\_Mat[1]\t_\t_\t
1-2\t3-10\talumina\tRaw\\_Mat[1]|Oxide[2]\t_\t_\t
1-3\t11-13\tat\t_\t_\t_\t
1-4\t14-18\t90°C\t_\t_\t_\t
1-4.1\t14-16\t90\tNumber\tHeld\t1-1[1_0]\t
"""


def test_stacked_spans_parts_of_tokens_and_utf16_offsets(tmp_path):
    documents = read(save(tmp_path / "a.tsv", TSV))
    assert spans_of(documents) == [("90", "Number"), ("alumina", "Oxide"), ("𝛾 alumina", "Raw_Mat")]
    assert relations_of(documents) == [("𝛾 alumina", "Held", "90")]


def test_a_project_export_keeps_its_annotators_apart(tmp_path):
    for name in ("first", "second"):
        save(tmp_path / "annotation" / "paper.txt" / f"{name}.tsv", TSV)
    found = [(document.name, document.annotations[0].annotator) for document in read(tmp_path)]
    assert found == [("paper", "first"), ("paper", "second")]


def test_a_row_that_does_not_match_the_text_is_named(tmp_path):
    assert refusal(save(tmp_path / "a.tsv", TSV.replace("11-13", "10-12"))).startswith(
        "a.tsv line 9"
    )
