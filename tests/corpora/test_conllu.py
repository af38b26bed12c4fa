from eventjax.corpora import formats
from eventjax.document import Document, Frame, Sentence, Span


def row(index, word, *rest):
    return "\t".join([index, word, "_", "X", "X", "_", "0", "dep", *rest]) + "\n"


def test_english_layout(save):
    text = (
        "# newdoc id = flood\n# text = New York flooded\n"
        + row("1-2", "NY", "_", "_")
        + row("1", "New York", "_", "_", "_", "ARG1")
        + row("2", "flooded", "_", "_", "flood.01", "V")
        + row("2.1", "was", "_", "_", "", "")
        + "\n# newdoc\n"
        + row("1", "#", "_", "_", "_", "")
        + "\n# propbank = no-up\n"
        + row("1", "Hi", "_", "_", "", "")
    )
    frame = Frame(1, [Span(0, 1, "ARG1"), Span(1, 2, "V")], "flood")
    assert formats.read(save(text)) == [
        Document("flood", [Sentence(["New York", "flooded"], frames=[frame])]),
        Document("data-2", [Sentence(["#"], frames=[]), Sentence(["Hi"])]),
    ]


def test_the_other_languages_layout(sentences):
    text = row("1", "Es", "_", "_", "A1") + row("2", "brennt", "Y", "burn.01", "_")
    assert sentences(text)[0].frames == [Frame(1, [Span(0, 1, "A1")], "burn")]


def test_plain_conllu_is_unannotated_unless_a_column_is_chosen(sentences):
    text = "# text = Fire\n" + row("1", "Fire", "_", "B-E")
    assert sentences(text) == [Sentence(["Fire"])]
    assert sentences(text, label_column="10") == [Sentence(["Fire"], triggers=[Span(0, 1, "E")])]


def test_damage_is_refused(refusal):
    first = row("1", "It", "_", "_", "_", "ARG1")
    assert "line 1: this sentence marks 0 predicate(s)" in refusal(first)
    assert "line 2: the row begins with '3', not 2" in refusal(first + row("3", "a", "_", "_"))
    assert "has 2 columns, not 12" in refusal(first + "2\tburns\n")


def test_tags_may_be_an_attribute_in_misc(sentences, refusal):
    text = row("1", "Dam", "_", "NE=B-E") + row("2", "burst", "_", "SpaceAfter=No|NE=I-E")
    text += row("3", ".", "_", "_")
    for choice in ("10", "NE"):
        assert sentences(text, label_column=choice)[0].triggers == [Span(0, 2, "E")]
    assert "one of: NE, Chunk" in refusal(text.replace("B-E", "B-E|Chunk=B-NP"), label_column="10")
    assert "are not tags" in refusal(text, label_column="4")
    assert "are not tags" in refusal(row("1", "Dam", "_", "SpaceAfter=No"), label_column="10")
