"""Valid formats that have no reader. Their files are told so by name, and not told to be mended."""

import re
from collections.abc import Callable
from typing import NamedTuple

from eventjax.corpora import records
from eventjax.corpora.records import Record
from eventjax.corpora.source import Source, plain_suffix
from eventjax.errors import UserError

TO_JSONL = "Convert it to eventjax's JSONL, which docs/formats.md describes."
TO_CSV = "Save it as CSV or JSONL."
TO_TEXT = "Save its text as UTF-8 .txt."
TEXT_ALONE = f"{TO_JSONL} To read only its text, pass --format jsonl."
OPENING = 2_000  # the characters in which a format shows itself

Test = Callable[[Source, Record], object]  # given the file and its first JSON record, if any


class Unsupported(NamedTuple):
    name: str
    test: Test
    remedy: str = TO_JSONL


def _suffix(*suffixes: str) -> Test:
    return lambda source, _: plain_suffix(source.path) in suffixes


def _begins(pattern: str) -> Test:
    return lambda source, _: re.match(pattern, source.text[:OPENING])


def _root(tag: str) -> Test:
    return _begins(rf"\s*(?:<[?!][^>]*>\s*)*<{tag}[\s>]")


def _fields(*keys: str) -> Test:
    return lambda _, record: all(key in record for key in keys)


def _is_conllu_plus(source: Source, _: Record) -> bool:
    """Any column of it can be read as tags, if it has the ten of CoNLL-U."""
    match = re.match(r"\s*# global\.columns =(.*)", source.text[:OPENING])
    return bool(match and len(match[1].split()) != 10 and not source.label_column)


# The first that fits names the file.
UNSUPPORTED = [
    Unsupported("Parquet under another name", _begins("PAR1[^ -~]"), "End its name in .parquet."),
    Unsupported(
        "a table that eventjax wrote for people",
        _begins(r'"?document"?[,;\t]"?sentence_number"?[,;\t]"?sentence"?[,;\t]"?kind'),
        "Use the JSONL output.",
    ),
    Unsupported("a workbook", _suffix(".xlsx", ".xls", ".xlsm", ".ods", ".numbers"), TO_CSV),
    Unsupported("a word processor's file", _suffix(".docx", ".odt", ".rtf"), TO_TEXT),
    Unsupported("a PDF file", _begins(r"%PDF-\d"), TO_TEXT),
    Unsupported("a zip archive", _begins("PK\x03\x04"), "Unpack it, and name the folder."),
    Unsupported("a tar archive", _suffix(".tar", ".tgz"), "Unpack it, and name the folder."),
    Unsupported("an SQLite database", _begins("SQLite format 3\0"), TO_CSV),
    Unsupported("a pickle", _suffix(".pkl", ".pickle"), TO_CSV),
    Unsupported("spaCy's DocBin", _suffix(".spacy")),
    Unsupported(
        "CoNLL-2009", _begins(r"\s*(?:#.*+\s+)*+1(?:\t[^\t\n]+){7}\t\d+(?:\t[^\t\n]+){3}\t[Y_]\t")
    ),
    Unsupported("Universal PropBank 2", _begins(r"\s*# global\.columns =.* UP:")),
    Unsupported("CoNLL-U Plus", _is_conllu_plus, "Pick a column of tags with --label-column."),
    Unsupported("PubTator", _begins(r"\s*\d+\|t\|")),
    Unsupported("fastText's labelled text", _begins(r"\s*__label__")),
    Unsupported("AMR", _begins(r"\s*# (?:AMR release|::id |::snt )")),
    Unsupported("a Penn Treebank parse", _suffix(".mrg", ".parse")),
    Unsupported(
        "one of OntoNotes' own files",
        _suffix(".onf", ".prop", ".name", ".coref", ".sense", ".speaker", ".parallel"),
        "Use the CoNLL-2012 files, which end in _conll.",
    ),
    Unsupported("TimeML", _root("TimeML")),
    Unsupported("CAT's XML, as of ECB+", _root(r"Document\s[^>]*doc_name=[^>]*")),
    Unsupported("ERE's XML", _root("deft_ere")),
    Unsupported("UIMA's XMI", _root("xmi:XMI")),
    Unsupported("BioC", _root("collection")),
    Unsupported("GATE's XML", _root("GateDocument")),
    Unsupported("NAF", _root("NAF")),
    Unsupported("TEI", _root("TEI")),
    Unsupported("FrameNet's XML", _root("(?:fullTextAnnotation|lexUnit)")),
    Unsupported('spaCy\'s JSON with "ents"', _fields("text", "ents"), TEXT_ALONE),
    Unsupported("PubAnnotation", _fields("text", "denotations"), TEXT_ALONE),
    Unsupported("DuEE", _fields("text", "event_list"), TEXT_ALONE),
    Unsupported("TACRED", _fields("token", "subj_start")),
    Unsupported("OpenNRE's JSON", _fields("h", "t", "relation")),
    Unsupported("DocRED", _fields("sents", "vertexSet")),
    Unsupported("SpERT's JSON", _fields("tokens", "entities", "relations", "orig_id")),
    Unsupported("CASIE", _fields("content", "cyberevent")),
    Unsupported("MAVEN-Arg", _fields("document", "events", "entities")),
]


def refuse(source: Source) -> None:
    """Raises if the file is of one of these formats."""
    record = records.first_record(source)
    if "sentences" not in record:  # which has a reader, whatever else it carries
        _refuse(source, record)


def refuse_binary(source: Source) -> None:
    """The same for a file that is not UTF-8, given with a character for each byte."""
    _refuse(source, {})


def _refuse(source: Source, record: Record) -> None:
    for name, test, remedy in UNSUPPORTED:
        if test(source, record):
            raise UserError(f"{source.origin} is {name}, which eventjax does not read. {remedy}")
