import pytest

from eventjax.corpora import formats
from eventjax.document import Sentence, Span

TEXTS = [("a", 'Dams burst, "twice".'), ("b", "It rained.")]
CSV = 'id,text\na,"Dams burst, ""twice""."\nb,It rained.\n'


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (CSV, "a.csv"),
        (CSV, "a.txt"),
        ("Reports\n\n" + CSV.replace("\n", "\r\n") + ",\r\n", "a.csv"),
        ('ID;Headline;Body\na;Dams;"Dams burst, ""twice""."\nb;Rain;It rained.\n', "a.csv"),
        ('id\ttext\na\tDams burst, "twice".\nb\tIt rained.\n', "a.tsv"),
        ('id\ttext\na\t"Dams burst, ""twice""."\nb\tIt rained.\n', "a.tsv"),
        ('doc_id,sent_id,sentence\n1,a,"Dams burst, ""twice""."\n1,b,It rained.\n', "a.csv"),
    ],
)
def test_a_document_a_row(save, text, name):
    assert [(d.id, d.text) for d in formats.read(save(text, name))] == TEXTS


def test_a_text_may_have_several_lines_and_no_id(save):
    documents = formats.read(save('text\n"Dams burst.\n\nRain, too."\nFire\n', "a.csv"))
    assert [(d.id, len(d.sentences)) for d in documents] == [("a-1", 2), ("a-2", 1)]


def test_a_token_named_text_is_no_header(sentences):
    assert sentences("text\tE\nus\t_\n", "a.tsv")[0].tokens == ["text", "us"]


@pytest.mark.parametrize(
    "row",
    [
        "\"['Dams', \"\"won't\"\", '\\xe9']\",\"['O', 'B-E', 'O']\"",
        "\"['Dams' \"\"won't\"\"\n 'é']\",['O' 'B-E' 'O']",
        '"[""Dams"",""won\'t"",""\\u00e9""]","[""O"",""B-E"",""O""]"',
    ],
)
def test_lists_as_python_numpy_and_json_write_them(sentences, row):
    expected = Sentence(["Dams", "won't", "é"], triggers=[Span(1, 2, "E")])
    assert sentences(f"tokens,ner_tags\n{row}\n", "a.csv") == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tokens,tags\n['a' 'b'],['O']\n", "line 2: 2 tokens have 1 tags"),
        ("tokens,tags\n['a' 'b'],[0 3]\n", "line 2: the tag 3 is a number"),
        ("tokens,tags\n['a' ... 'b'],['O']\n", "line 2: \"['a' ... 'b']\" is not a list"),
        ("tokens,tags\nDams burst,B-E I-E\n", "line 2: values such as 'B-E I-E' are not tags"),
        ("id,text\n1,Fire\n2,Rain, then hail\n", "line 3: '2,Rain, then hail' has 3 columns"),
        ('id,text\n1,"Fire\n2,Rain\n', "line 2: '1,\"Fire' is not CSV"),
    ],
)
def test_damage_is_refused(refusal, text, message):
    assert refusal(text, "a.csv").startswith(f"a.csv, {message}")
