"""The Causal News Corpus: CSV with a sentence a row, and a marked copy of it for each pair.

    text,causal_text_w_pairs
    Rain shut roads .,['<ARG0>Rain</ARG0> <ARG1><SIG0>shut</SIG0> roads</ARG1> .']

ARG0 is the cause and ARG1 the effect. The corpus leaves "flood-hit" whole, so its text is tokenised
like any raw text. That only splits its tokens further.
"""

import re

from eventjax.corpora import headers
from eventjax.corpora.brief import brief
from eventjax.corpora.rows import column_names, count_other_columns, parse_list, read_table
from eventjax.corpora.source import Source
from eventjax.document import Document, Relation, Sentence, Span
from eventjax.text.pairs import CAUSE_EFFECT
from eventjax.text.standoff import cover
from eventjax.text.tokens import token_offsets

_PAIRS = "causal_text_w_pairs"
_TAG = re.compile(r"(</?(?:ARG|SIG)\d+>)")


def recognises(source: Source) -> bool:
    near_top = any(_PAIRS in line.lower() for line in source.head[: headers.TITLE_LINES])
    return near_top and headers.find(source) is not None


def read(source: Source) -> list[Document]:
    header = headers.find(source)
    names = [name.lower() for name in header.names] if header else []
    if header is None or not {"text", _PAIRS} <= set(names):
        raise source.error(1, f"there is no header with the columns text and {_PAIRS}. Add one.")
    table, texts, pairs = read_table(source, header), names.index("text"), names.index(_PAIRS)
    counts = [names.index("num_rs")] if "num_rs" in names else []  # the length of the list
    count_other_columns(table, header, {texts, pairs, *counts})
    documents = []
    for index, name in enumerate(column_names(table, header, texts)):
        text, copies = table.rows[index][texts], parse_list(table, index, pairs)
        offsets = token_offsets(text)
        try:
            relations = [_relation(copy, text, offsets) for copy in copies]
        except ValueError as error:
            raise table.error(index, str(error)) from None
        source.unread.count("signals in <SIG> tags", sum(copy.count("<SIG") for copy in copies))
        tokens = [text[start:end] for start, end in offsets]
        documents.append(Document(name, [Sentence(tokens, offsets, relations=relations)], text))
    return documents


def _relation(marked: str, text: str, offsets: list[tuple[int, int]]) -> Relation:
    parts = _TAG.split(marked)
    plain = "".join(parts[::2])
    if plain.strip() != text:
        problem = f"without its tags, {brief(marked)} is not the row's text."
        raise ValueError(f"{problem} Make the two agree.")
    places: dict[str, list[int]] = {}
    position = len(plain.lstrip()) - len(plain)
    for words, tag in zip(parts[::2], parts[1::2], strict=False):
        position += len(words)
        places.setdefault(tag, []).append(position)

    def span(name: str) -> Span:
        match places.get(f"<{name}>"), places.get(f"</{name}>"):
            case [start], [end] if text[max(start, 0) : max(end, 0)].strip():
                return cover((start, end, ""), offsets)
        problem = f"{brief(marked)} does not have one <{name}>...</{name}> around words."
        raise ValueError(f"{problem} Mark one cause as ARG0 and one effect as ARG1 in each copy.")

    return Relation(span("ARG0"), span("ARG1"), CAUSE_EFFECT)
