import pytest

from eventjax.corpora import formats
from eventjax.document import Document, Relation, Sentence, Span
from eventjax.errors import UserError

FIRST = '17\t"The <e1>flood</e1> came from <e2>heavy rain</e2>. It ended."\n'
SECOND = '18\t"A<e1>bird</e1> has <e2>wing</e2>s."\n'
LABELLED = f"{FIRST}Cause-Effect(e2,e1)\nComment: not <e1>this<e2>\n\n{SECOND}Other\nComment:\n\n"
FLOOD, RAIN = Span(1, 2, "e1", chars=(4, 9)), Span(4, 6, "e2", chars=(20, 30))


def test_a_record_is_one_sentence_and_the_head_is_the_cause(save):
    first, second = formats.read(save(LABELLED))
    assert (first.id, first.text) == ("17", "The flood came from heavy rain. It ended.")
    (sentence,) = first.sentences
    assert " ".join(sentence.tokens) == "The flood came from heavy rain . It ended ."
    assert sentence.relations == [Relation(RAIN, FLOOD, "Cause-Effect")]
    assert second.text == "A bird has wings."
    assert second.sentences[0].relations == [
        Relation(Span(1, 2, "e1", chars=(2, 6)), Span(3, 4, "e2", chars=(11, 15)), "Other")
    ]


def test_the_test_form_gives_pairs_without_labels(sentences):
    assert sentences(FIRST + SECOND)[0].relations == [Relation(FLOOD, RAIN, "")]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + LABELLED.replace("\n", "\r\n"),
        LABELLED.replace("\n\n", "\n").replace("Comment:\n", ""),
        LABELLED.replace('"', "").replace("\t", " "),
        LABELLED.replace("e1", "E1").replace("Cause-Effect", "cause-effect ").replace("Oth", "OTH"),
        LABELLED.replace("\n", "\t\n").replace("Cause-Effect(e2,e1)", '"Cause-Effect(e2, e1)"'),
        LABELLED.replace("17\t", '"17";').replace("18\t", "18,"),
    ],
    ids=["windows", "compact", "unquoted", "letter case", "spreadsheet", "csv"],
)
def test_it_reads_as_people_save_it(sentences, saved):
    assert sentences(saved) == sentences(LABELLED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</e2>s", "s", "line 5: sentence 18 has no </e2>"),
        ("<e1>bird</e1>", "bird", "line 5: sentence 18 has no <e1>"),
        ("flood</e1>", "flood<e1>", "line 1: sentence 17 has <e1> twice"),
        ("<e1>flood</e1>", "</e1>flood<e1>", "line 1: sentence 17 has no word from <e1> to </e1>"),
        ("(e2,e1)", "", "line 2: 'Cause-Effect' is not a label"),
        ("Other\n", "", "line 5: sentence 18 has no label"),
        ("18\t", "", "line 5: '\"A<e1>bird</e1> has <e2>wing</e2>s.\"' is not a numbered"),
    ],
)
def test_refusals(refusal, old, new, message):
    assert refusal(LABELLED.replace(old, new)).startswith(f"data.txt, {message}")


def test_a_record_with_no_tags_is_not_taken_for_prose(refusal):
    assert "line 1: sentence 1 has no <e1>" in refusal('1\t"Rain fell."\nOther\n')


def test_answers_are_written_and_read_back(save, tmp_path):
    swapped = '19\t"<e2>Rain</e2> made <e1>mud</e1>"\nMakes(e2,e1)\n'
    unnamed = Sentence(["mud", "rain"], relations=[Relation(Span(1, 2), Span(0, 1), "Makes")])
    documents = [*formats.read(save(LABELLED + swapped)), Document("20", [unnamed])]
    expected = "17\tCause-Effect(e2,e1)\n18\tOther\n19\tMakes(e2,e1)\n20\tMakes(e2,e1)\n"
    formats.write(documents, tmp_path / "a.answers")
    formats.write(formats.read(save(expected)), tmp_path / "b.txt", "answers")
    assert (tmp_path / "a.answers").read_text() == (tmp_path / "b.txt").read_text() == expected


@pytest.mark.parametrize(
    ("id", "labels", "message"),
    [("1", ["A", "B"], "has 2 pairs"), ("1", [""], "no labelled pair"), ("a b", ["A"], "one word")],
)
def test_what_an_answer_cannot_hold_is_refused(tmp_path, id, labels, message):
    relations = [Relation(Span(0, 1), Span(1, 2), label) for label in labels]
    document = Document(id, [Sentence(["a", "b"], relations=relations)])
    with pytest.raises(UserError, match=message):
        formats.write([document], tmp_path / "a.answers")


@pytest.mark.parametrize("saved", ['"1","other"\r\n\r\n2;"A(e2,e1)"', "1 Other\n2 A(e2,e1)\n"])
def test_answers_read_as_people_save_them(save, saved):
    clean = formats.read(save("1\tOther\n2\tA(e2,e1)\n"))
    assert formats.read(save(saved)) == clean


def test_a_damaged_answer_is_refused(refusal):
    assert "line 2: '2\\tCause-Effect' is not an answer" in refusal("1\tOther\n2\tCause-Effect\n")


def test_the_real_training_file(real_data):
    documents = formats.read(real_data / "semeval2010_task8/TRAIN_FILE.TXT")
    assert [document.id for document in documents] == [str(n) for n in range(1, 8001)]
    relations = [document.sentences[0].relations[0] for document in documents]
    assert sum(relation.label == "Cause-Effect" for relation in relations) == 1003
    assert not any(relation.head.start == relation.tail.start for relation in relations)


def test_kbp37_spaces_its_tags_and_says_no_relation(sentences):
    (sentence,) = sentences('0\t" <e1> Rain </e1> fell on <e2> Oakby </e2> . "\nno_relation\n\n\n')
    (relation,) = sentence.relations
    assert (relation.label, relation.head.end, relation.tail.start) == ("Other", 1, 3)
