"""`eventjax predict --model DIR [--model DIR ...] FILE [--output FILE]`"""

import argparse
from collections import deque
from collections.abc import Iterable, Iterator

from eventjax import hosts
from eventjax.commands import destination, options
from eventjax.document import Document

CHUNK_TOKENS = 50_000  # enough to fill the rows, while memory does not grow with the file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_models_and_file(parser)
    parser.add_argument("--output", metavar="FILE", help=destination.HELP)


def run(arguments: argparse.Namespace) -> None:
    write = destination.writer(arguments.output, arguments.file, models=arguments.model)
    chain = options.load_models(arguments)
    chunks = _chunks(destination.read_input(arguments.file, arguments))
    documents = (done for chunk in chunks for done in chain.predict(chunk, arguments.min_score))
    if hosts.index():
        deque(documents, maxlen=0)
    else:
        write(documents)


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk, tokens = [], 0
    for document in documents:
        chunk.append(document)
        tokens += sum(len(sentence.tokens) for sentence in document.sentences)
        if tokens >= CHUNK_TOKENS:
            yield chunk
            chunk, tokens = [], 0
    yield chunk
