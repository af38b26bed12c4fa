import html
import io
import random
import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

from eventjax.document import Document, Frame, Relation, Sentence, Span
from eventjax.reports.layout import lay_out
from eventjax.reports.page import write_page
from eventjax.reports.terminal import show

STYLE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def shown(capsys, monkeypatch):
    """What `show` prints: by default into a pipe."""
    for name in "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)

    def run(documents, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        show(documents)
        return capsys.readouterr().out

    return run


TERMINAL = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": "50"}


def page(documents):
    write_page(documents, stream := io.StringIO())
    return stream.getvalue()


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page.partition("<body>")[2]))


def documents(words, **layers):
    return [Document("d", [Sentence(words.split(), **layers)])]


def test_every_layer(shown):
    verb = [Span(2, 3, "V"), Span(4, 5, "C-V")]
    layers = {
        "triggers": [Span(6, 7, "FLOOD"), Span(0, 2, "STORM", 0.914)],
        "frames": [
            Frame(2, [Span(5, 7, "A2"), *verb, Span(3, 4, "A1", 0.5)], score=0.75),
            Frame(1, [Span(0, 1, "A0"), Span(1, 2, "V")]),
        ],
        "relations": [
            Relation(Span(1, 2), Span(6, 7), label, 0.6) for label in ("Other", "Cause", "")
        ],
        "entities": [Span(3, 4, "PER")],
    }
    [document] = documents("Heavy rain cut us off by floods", **layers)
    document.labels = ["DISASTER"]
    assert shown([document]).strip().splitlines() == [
        "── d  [DISASTER]",
        "",
        "[Heavy rain STORM (0.91)] cut us off by [floods FLOOD]",
        "  STORM Heavy rain: A0 (who) = Heavy",
        "  cut … off (0.75): A1 (what) = us (0.50), A2 (what else) = by floods",
        "  FLOOD floods",
        "  Cause rain → floods (0.60)",
        "  entities: PER = us",
    ]
    assert " ".join(text_of(page([document])).split()) == (
        "eventjax d DISASTER Heavy rainSTORM 0.91 cut us off by floodsFLOOD "
        "STORM Heavy rain A0 (who) Heavy "
        "cut … off 0.75 A1 (what) us 0.50 A2 (what else) by floods FLOOD floods "
        "Cause rain → floods 0.60 entities PER us"
    )


def test_a_word_with_two_events_gives_each_its_frame(shown):
    triggers = [Span(0, 3, "WIDE"), Span(1, 2, "DIE"), Span(1, 2, "ATTACK")]
    frames = [Frame(1, [Span(2, 3, "Victim")]), Frame(1, [Span(0, 1, "Attacker")])]
    assert shown(documents("He shot her", triggers=triggers, frames=frames)).splitlines()[2:6] == [
        "[He [[shot ATTACK] DIE] her WIDE]",
        "  WIDE He shot her",
        "  DIE shot: Victim (to whom) = her",
        "  ATTACK shot: Attacker (who) = He",
    ]


def test_attributes_causes_and_probabilities(shown):
    [document] = documents(
        "It never closed as snow fell",
        triggers=[Span(2, 3, "SHUT", attributes={"Negation": True, "Speculation": False})],
        frames=[Frame(2, elsewhere=1), Frame(5, [Span(5, 6, "V")], score=0.9)],
        relations=[Relation(Span(4, 6), Span(0, 3), "Cause-Effect", 0.8)],
    )
    document.labels = ["A"]
    document.label_scores = {"E": 0.0, "A": 0.7, "C": 0.1, "B": 0.15, "D": 0.05}
    assert shown([document]).strip().splitlines() == [
        "── d  [A (0.70)]  not: B (0.15), C (0.10), D (0.05)",
        "",
        "It never [closed SHUT] as snow fell",
        "  SHUT closed [Negation, 1 more outside the sentence]",
        "  Cause-Effect (0.80)",
        "    cause = snow fell",
        "    effect = It never closed",
    ]
    assert " ".join(text_of(page([document])).split()) == (
        "eventjax d A 0.70 not: B 0.15, C 0.10, D 0.05 It never closedSHUT as snow fell "
        "SHUT closed Negation 1 more outside the sentence "
        "Cause-Effect 0.80 cause snow fell effect It never closed"
    )


def test_entities_alone_are_marked_and_a_long_span_keeps_its_ends(shown):
    entities = [Span(0, 202, "ORG"), Span(201, 202, "LOC")]
    sentence, line = shown(documents(f"Bank {'of ' * 200}Peru", entities=entities)).split("\n")[2:4]
    assert re.fullmatch(r"\[Bank (of ){200}\[Peru LOC\] ORG\]", sentence)
    assert re.fullmatch(r"  entities: ORG = Bank [of ]+…[of ]+ Peru, LOC = Peru", line)


def test_a_notebook_gets_the_page_with_styles_of_its_own(sample):
    cell = sample.test[0]._repr_html_()
    assert re.search(r"<article>.*</article>", page(sample.test[:1]), re.DOTALL)[0] in cell
    assert not re.search(r"<script|<body|src=|href=|url\(|@import|are shown", cell)
    style = re.sub(r"/\*.*?\*/|@media[^{]*{", "", cell.split("style>")[1])
    selectors = [s for rule in re.findall(r"([^{}]+){", style) for s in rule.split(",")]
    assert selectors and all(s.strip().startswith(".eventjax") for s in selectors)


def test_a_notebook_gets_only_the_start_of_a_long_document():
    many = Document("d", [Sentence(["Hail"])] * 2000)._repr_html_()
    assert many.count("Hail") == 50 and "50 of 2,000 sentences" in many
    dense = Sentence(["Hail"] * 100, triggers=[Span(i, 100, "X") for i in range(100)])
    assert len(Document("d", [dense] * 50)._repr_html_()) < 300_000


def test_raw_text_keeps_its_spelling_and_a_span_its_characters(shown):
    text = "Before. क्\u200dष  भूकंपों,\r\nआया।"
    offsets = [(8, 12), (14, 21), (21, 22), (24, 27), (27, 28)]
    trigger = Span(1, 2, "QUAKE", chars=(14, 19))
    raw = [Document("d", [Sentence([text[a:b] for a, b in offsets], offsets, [trigger])], text)]
    assert "\nक्\u200dष  [भूकंप QUAKE]ों, आया।\n" in shown(raw)
    assert "\nक्\u200dष  भूकंपQUAKEों, आया।\n" in text_of(page(raw))


def test_any_overlap_keeps_the_text_and_marks_just_the_covered_words():
    generator = random.Random(0)
    for _ in range(200):
        spans = [Span(*sorted(generator.sample(range(7), 2)), str(i)) for i in range(4)]
        [article] = lay_out(documents("0 1 2 3 4 5", triggers=spans))
        [(pieces, _)] = article.passages
        assert "".join(piece.text for piece in pieces) == "0 1 2 3 4 5"
        assert sum(piece.opens for piece in pieces) == sum(len(p.closes) for p in pieces) == 4
        for piece in pieces:
            for word in map(int, piece.text.split()):
                covering = [span.label for span in spans if span.start <= word < span.end]
                assert piece.inside.label in covering if covering else piece.inside is None


def test_a_terminal_gets_colour_and_wrapped_lines(shown, sample):
    piped = shown(sample.test)
    coloured = shown(sample.test, **TERMINAL)
    plain = shown(sample.test, NO_COLOR="1")
    assert "\x1b" not in piped
    assert "48;" in coloured and "[cyclone" not in coloured
    assert set(STYLE.findall(plain)) == {"\x1b[0m", "\x1b[1m", "\x1b[2m"}  # bold and dim
    unparted = str.maketrans("", "", ":,")  # roles on lines of their own need no commas
    assert STYLE.sub("", plain).translate(unparted).split() == piped.translate(unparted).split()
    assert max(map(cell_len, STYLE.sub("", coloured).splitlines())) <= 50


def test_users_text_stays_text(shown):
    word = '"><u>{{1}}[/red]:fire:\x1b]0;x\x07\x9b\u202e\ud800'
    spelt = r'"><u>{{1}}[/red]:fire:\x1b]0;x\x07\x9b\u202e\ud800'
    span = Span(0, 1, word, attributes={word: True})
    sentence = Sentence([word], None, [span], [span], [Frame(0, [span], sense=word)])
    sentence.relations = [Relation(span, span, word)]
    hostile = [Document(word, [sentence], labels=[word], label_scores={f"{word}2": 0.1})]
    drawn = page(hostile)
    assert "<u>" not in drawn + hostile[0]._repr_html_()
    for text in shown(hostile), text_of(drawn), shown(hostile, **TERMINAL | {"COLUMNS": "120"}):
        assert text.count(spelt) == 18
        assert STYLE.sub("", text).replace("\n", "").isprintable()


def test_nothing_to_show(shown):
    assert shown([]) == ""
    assert "There are no documents." in page([])
    empty = [Document("a", [], ""), Document("b", [Sentence([], [], [])], "")]
    assert shown(empty).split() == ["──", "a", "──", "b"]
    assert text_of(page(empty)).split() == ["eventjax", "a", "b"]


def test_nested_spans_do_not_multiply_the_output(shown):
    def nested(size):
        spans = [Span(i, size, "X") for i in range(size)]
        frames = [Frame(span.start, [span]) for span in spans]
        return documents("word " * size, triggers=spans, frames=frames)

    for draw in shown, page:
        assert len(draw(nested(1000))) < 2.2 * len(draw(nested(500)))


def test_a_document_is_written_before_the_next_is_read(capsys):
    def two():
        yield from documents("first")
        assert "first" in capsys.readouterr().out
        yield from documents("second")

    show(two())
    assert "second" in capsys.readouterr().out
    write_page(two(), sys.stdout)
    assert "second" in capsys.readouterr().out


def test_the_page_needs_nothing_else(sample):
    assert not re.search(r"<script|src=|href=|url\(|@import", page(sample.test))


def test_showing_imports_nothing_heavy():
    program = (
        "import sys, eventjax.reports.page, eventjax.reports.terminal\n"
        "assert not {'jax', 'matplotlib', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
