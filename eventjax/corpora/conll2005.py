"""CoNLL-2005 props: a column of predicate lemmas, then one of brackets for each predicate.

The words are in the first column, or in NAME.words beside NAME.props, or nowhere.
"""

import re
from collections.abc import Iterable
from itertools import zip_longest
from statistics import mode
from typing import TextIO

from eventjax.corpora.blocks import Block, as_blocks, blocks, split_spaces
from eventjax.corpora.brackets import parse_cell, read_frames, write_spans
from eventjax.corpora.companions import beside, split_name
from eventjax.corpora.source import Source, plain_suffix
from eventjax.document import Document, Frame, Sentence, Span

COMPANIONS = {".words": ".props"}


def recognises(source: Source) -> bool:
    if plain_suffix(source.path) in (".props", ".words"):
        return True
    rows = [split_spaces(line) for line in source.head]
    fitting = sum(row[-1] == "-" or (len(row) > 1 and bool(parse_cell(row[-1]))) for row in rows)
    return 2 * fitting > len(rows) and any("(V*" in line for line in source.head)


def read(source: Source) -> list[Document]:
    if plain_suffix(source.path) == ".words":
        if props := _beside(source, ".props"):
            return read(props)
        return [Document(source.stem, [Sentence(_tokens(block)) for block in blocks(source)])]

    props_blocks = list(blocks(source))
    lemmas = mode([_lemma_column(block.rows[0]) for block in props_blocks] or [0])
    sentences = [_sentence(block, lemmas) for block in props_blocks]
    for column in range(1, lemmas):
        source.unread.column(column, (row[column] for block in props_blocks for row in block.rows))
    if lemmas == 0 and (words_file := _beside(source, ".words")):
        for sentence, tokens in zip(sentences, _words(words_file, props_blocks), strict=True):
            sentence.tokens = tokens
    return [Document(source.stem, sentences)]


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """Props without their words, as srl-eval.pl takes them."""
    for document in documents:
        stream.writelines(as_blocks(document, _rows, " "))


def _lemma_column(row: list[str]) -> int:
    """The last column that is not brackets: any number of others may be pasted before it."""
    return next((i for i in range(len(row) - 1, 0, -1) if not parse_cell(row[i])), 0)


def _sentence(block: Block, lemmas: int) -> Sentence:
    columns = block.columns(at_least=lemmas + 1)
    frames = read_frames(block, columns[lemmas], columns[lemmas], columns[lemmas + 1 :])
    return Sentence(list(columns[0]) if lemmas else [""] * len(block.rows), frames=frames)


def _beside(source: Source, suffix: str) -> Source | None:
    path = beside(source.path, split_name(source.path, ())[0], suffix)
    return Source.open(path) if path else None


def _tokens(block: Block) -> list[str]:
    block.check_width(1)
    return [word for (word,) in block.rows]


def _words(source: Source, props_blocks: list[Block]) -> Iterable[list[str]]:
    remedy = "Words and props must match line for line."
    for words, props in zip_longest(blocks(source), props_blocks):
        if props is None:
            raise words.error(0, f"this sentence comes after the props have ended. {remedy}")
        count = len(words.rows) if words else 0
        if count != len(props.rows):
            found = f"{len(props.rows)} rows here but {count} in {source.path.name}"
            raise props.error(0, f"this sentence has {found}. {remedy}")
        yield _tokens(words)


def _rows(sentence: Sentence) -> Iterable[tuple[str, ...]]:
    if sentence.frames is None or not sentence.tokens:
        raise ValueError("props hold frames, and it is not annotated with them")
    lemmas = ["-"] * len(sentence.tokens)
    columns = [lemmas]
    for frame in sorted(sentence.frames, key=lambda frame: frame.predicate):
        if lemmas[frame.predicate] != "-":
            raise ValueError(f"token {frame.predicate} has two frames, and props hold one")
        # Spaces, stars, brackets and a lone hyphen would be read as the format's own marks.
        lemma = frame.lemma or sentence.tokens[frame.predicate].lower()
        lemmas[frame.predicate] = re.sub(r"[\s()*]|^-?$", "_", lemma)
        columns.append(write_spans(_with_verb(frame), len(lemmas)))
    return zip(*columns, strict=True)


def _with_verb(frame: Frame) -> list[Span]:
    if any(argument.label == "V" for argument in frame.arguments):
        return frame.arguments
    return [*frame.arguments, Span(frame.predicate, frame.predicate + 1, "V")]
