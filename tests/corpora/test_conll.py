import pytest

from eventjax.corpora import formats
from eventjax.document import Document, Sentence, Span
from eventjax.errors import UserError

FLOOD = Sentence(["Dams", "burst"], triggers=[Span(1, 2, "E")])


def test_a_hash_is_a_token(sentences):
    assert sentences("#flood\tB-E\nhits\tO\n#\tO\n1\tO\n") == [
        Sentence(["#flood", "hits", "#", "1"], triggers=[Span(0, 1, "E")])
    ]


def test_docstart_needs_no_blank_lines(save):
    path = save("-DOCSTART- O\n\nRain O\n-DOCSTART- O\nDams O\nburst B-E\n")
    assert formats.read(path) == [
        Document("data-1", [Sentence(["Rain"], triggers=[])]),
        Document("data-2", [FLOOD]),
    ]


def test_tokens_are_unchanged(sentences):
    (sentence,) = sentences('10\u00a0000\tO\nwalk out\tB-E\na\u2028b\tO\n\tO\n"\tO\n"a"\tO\n')
    assert sentence.tokens == ["10\u00a0000", "walk out", "a\u2028b", "", '"', '"a"']
    assert sentences("10\u00a0000 O\na\u2028b B-E\n")[0].tokens == ["10\u00a0000", "a\u2028b"]


@pytest.mark.parametrize(
    "text",
    [
        "Dams   O\nburst  B-E\n",
        "Dams\tO\t\nburst\tB-E \t\n\t\t\n",
        "Dams NNS B-NP O\nburst VBD B-VP B-E\n",
        "1\tDams\tO\n2\tburst\tB-E\n",
        "Dams\tO\nburst\tE\n",
        "Dams \tO\n burst\tB-E\n",
        '"Dams"\t"O"\n"burst"\t"B-E"\n',
    ],
)
def test_layouts(sentences, text):
    assert sentences(text) == [FLOOD]


def test_a_spreadsheets_quotes_are_undone(sentences):
    assert sentences('""""\tO\n","\tO\n')[0].tokens == ['"', ","]


def test_any_column_can_be_the_label(sentences, refusal):
    assert sentences("O\tDams\nB-E\tburst\n", label_column="1") == [FLOOD]
    assert "--label-column 1" in refusal("O\tDams\nB-E\tburst\n")
    text = "Dams O NNS\nburst B-E VBD\n"
    assert sentences(text, label_column="2") == [FLOOD]
    assert "--label-column 2" in refusal(text)
    assert "no column '4'" in refusal(text, label_column="4")


def test_one_column_is_unannotated(sentences):
    assert sentences("Dams\nburst\n", "a.conll") == [Sentence(["Dams", "burst"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Rain\tO\n\nDams\tO\nburst\n", "line 4: 'burst' has 1 column, not 2"),
        ("Rain O\nwalk out B-E\nnow O\n", "line 2: 'walk out B-E' has 3 columns, not 2"),
        ("My flood corpus\nDams O\nburst B-E\n", "line 1: 'My flood corpus' has 3 columns"),
        ("Dams\t\nburst\tB-E\nnow\t\n", "line 2: 'burst\\tB-E' has 2 columns, not 1"),
        ("Dams\tB-E\nburst\tFLOOD\n", "line 2: the tag 'FLOOD' has no prefix"),
    ],
)
def test_damage_is_refused_and_not_read_as_prose(refusal, text, message):
    assert refusal(text).startswith(f"data.txt, {message}")


def test_writing_keeps_empty_tokens_second_labels_and_nested_spans(tmp_path):
    spans = [Span(0, 3, "X"), Span(1, 2, "Y"), Span(1, 2, "Y")]
    documents = [
        Document("a-1", [Sentence(["walk out", "", "#"], triggers=spans), FLOOD]),
        Document("a-2", [Sentence(["Rain"], triggers=[])]),
    ]
    path = tmp_path / "a.conll"
    formats.write(documents, path)
    assert path.read_text().startswith("-DOCSTART-\tO\n\nwalk out\tB-X\n\tI-X|B-Y|B-Y\n#\tI-X\n\n")
    assert formats.read(path) == documents


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        (Sentence(["Rain"]), "not annotated"),
        (Sentence(["a\tb"], triggers=[]), "the token"),
        (Sentence([" Rain"], triggers=[]), "the token"),
        (Sentence(["-DOCSTART-"], triggers=[]), "the token"),
        (Sentence(["Rain"], triggers=[Span(0, 1, "A|B")]), "the label"),
        (Sentence(["Rain"], triggers=[Span(0, 1, "A")] * 101), "more than 100 spans overlap"),
    ],
)
def test_writing_refuses_what_columns_cannot_hold(tmp_path, sentence, cause):
    with pytest.raises(UserError, match=f"sentence 2 of document 'd': .*{cause}"):
        formats.write([Document("d", [FLOOD, sentence])], tmp_path / "a.conll")


def test_comments_are_not_tokens(save):
    text = (
        "# newdoc id = a\n# sent_id = 1\n# text = #flood # O\n1\t#flood\tB-E\t-\n2\t#\tO\t-\n\n"
        "# newdoc id = b\n# checked last May\n1\tDams\tO\t-\n2\tburst\tB-E\t-\n"
    )
    first, second = formats.read(save(text, "a.iob2"), label_column="3")
    assert first.sentences == [Sentence(["#flood", "#"], triggers=[Span(0, 1, "E")])]
    assert second.sentences == [FLOOD]


@pytest.mark.parametrize(
    "text",
    [
        "Council does U-turn\nDam gives way\n",
        "Crews close I-95\nJets escort B-52\n",
        "Sudden U-turn\nDams burst\n",
        "Hear us O Lord\nThe dam has burst\n",
    ],
)
def test_headlines_are_not_columns(save, text):
    assert formats.read(save(text))[0].text == text


@pytest.mark.parametrize(
    "text",
    [
        "Dams\tNNS\nburst\tVBD\n",
        "1\tThe dams burst.\n2\tIt rained.\n",
        "Dams\tNumber=Plur\nburst\t_\n",
        "Dams\t0.25\nburst\t0\n",
        "Dams\t(ARG1*)\nburst\t_\n",
    ],
)
def test_a_column_that_is_not_plainly_tags_is_refused(refusal, text):
    assert "are not tags" in refusal(text, "a.tsv")
