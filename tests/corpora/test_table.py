import pytest

from eventjax.corpora import formats
from eventjax.document import Sentence, Span

EXPECTED = [
    Sentence(["Dams", "burst"], triggers=[Span(1, 2, "E")]),
    Sentence([",", '"', "NA"], triggers=[]),
]
CSV = 'sentence_id,token,label\n1,Dams,O\n1,burst,B-E\n2,",",O\n2,"""",O\n2,NA,O\n'


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "Floods, 2024\n\n" + CSV,
        CSV.replace("\n1,burst", "\n,,\n\n1,burst") + ",,\n",
        CSV.replace("\n", ",,\n"),
        CSV.replace("burst,B-E", " burst , B-E "),
        CSV.replace('2,","', 'sentence_id,token,label\n2,","'),
        'sep=;\nTOKEN;LABEL\nDams;O\nburst;B-E\n;\n,;O\n"""";O\nNA;O\n',
        'word\ttag\nDams\tO\nburst\tB-E\n\n,\tO\n"\tO\nNA\tO\n',
        'word\ttag\nDams\t\nburst\tB-E\n\t\n","\t\n""""\t\nNA\t\n',
        'Sentence #,Word,POS,Tag\ns1,Dams,N,O\n,burst,V,B-E\ns2,",",P,O\n,"""",P,O\n,NA,N,O\n',
    ],
)
@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
def test_tables_as_people_save_them(sentences, text, name):
    assert sentences(text, name) == EXPECTED


def test_documents(save):
    documents = formats.read(save("doc_id,sent_id,word\na,1,Rain\na,2,Dams\nb,1,Fire\n"))
    assert [(d.id, d.sentences) for d in documents] == [
        ("a", [Sentence(["Rain"]), Sentence(["Dams"])]),
        ("b", [Sentence(["Fire"])]),
    ]


def test_a_first_token_named_word_is_no_header(sentences):
    assert sentences("word\tO\nspread\tB-E\n", "a.tsv")[0].tokens == ["word", "spread"]


@pytest.mark.parametrize("header", ["token,gold,guess", "token,label,tag"])
def test_an_unclear_label_column_must_be_chosen(sentences, refusal, header):
    text = f"{header}\nDams,O,O\nburst,B-E,O\n"
    _, first, second = header.split(",")
    assert f"--label-column with one of: {first}, {second}" in refusal(text, "a.csv")
    for choice in (first.upper(), "2"):
        assert sentences(text, "a.csv", label_column=choice) == EXPECTED[:1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("token,label\nDams,O\n,,O\n", "line 3: ',,O' has 3 columns, not 2"),
        ('token,label\n",O\nDams,O\n",O\n', "line 2: '\",O' is not CSV"),
        ("Dams,O\nburst,B-E\n", "line 1: 'Dams,O' is no header"),
        ("mot\tlabel\nfeu\tFIRE\n", "line 1: 'mot\\tlabel' is no header"),
        ("The dams burst\t1\nAll is calm\t0\n", "line 1: 'The dams burst\\t1' is no header"),
        ("sent,word,tag\n1,a,O\n2,b,O\n1,c,O\n", "line 4: this row's id comes back"),
    ],
)
def test_damage_is_refused(refusal, text, message):
    assert refusal(text).startswith(f"data.txt, {message}")
