"""XML from anyone, parsed safely, with the line of each element kept for errors."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from eventjax.corpora.source import Source
from eventjax.errors import UserError

MAX_DEPTH = 100  # so that a reader may recurse


class XmlTree:
    """Names of elements and attributes are in lower case, however the file spells them."""

    def __init__(self, source: Source, root: str, kind: str) -> None:
        """Refuses a file whose root is not `root`; `kind` says what to give in its place."""
        self.source = source
        self.lines: dict[Element, int] = {}
        self._builder, self._depth = TreeBuilder(), 0
        self.data, self.close = self._builder.data, self._builder.close
        parser = DefusedXMLParser(target=self)
        self._expat = parser.parser
        try:
            parser.feed(source.text)
            self.root: Element = parser.close()
        except ParseError as error:
            line, column = error.position
            cause = f"{ErrorString(error.code)}, at column {column + 1}"
            problem = f"the XML is broken ({cause}). Repair or restore the file."
            raise source.error(line, problem) from None
        except DefusedXmlException:
            problem = "an XML entity is declared, which is unsafe to expand. Write its text out."
            raise source.error(self._expat.CurrentLineNumber, problem) from None
        if self.root.tag != root:
            problem = f"the root is <{self.root.tag}>, not <{root}>. Give {kind}."
            raise self.error(self.root, problem)

    def attribute(self, element: Element, name: str) -> str:
        if value := element.get(name.lower(), "").strip():
            return value
        raise self.error(element, f'<{element.tag}> has no {name}="...". Add it.')

    def error(self, element: Element, problem: str) -> UserError:
        return self.source.error(self.lines[element], problem)

    # The parser calls the rest, and `data` and `close`.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        element = self._builder.start(tag.lower(), {k.lower(): v for k, v in attributes.items()})
        self.lines[element] = self._expat.CurrentLineNumber
        self._depth += 1
        if self._depth > MAX_DEPTH:
            problem = f"<{tag}> is nested more than {MAX_DEPTH} deep. Flatten the elements."
            raise self.error(element, problem)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._builder.end(tag.lower())
