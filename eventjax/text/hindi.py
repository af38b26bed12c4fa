"""Where Hindi sentences end: a script without capitals needs other signs than English."""

import regex

DANDA = "।"
# Titles and the like, which stand before a name or a number.
TITLES = "डॉ डा प्रो प्रा श्री श्रीमती सुश्री कु सौ पं स्व मो जि इंजी क्र पृ नं"

_LETTER = regex.compile(r"(?=\p{Devanagari})[\p{L}\p{M}]")
_SHORT_WORD = regex.compile(r"\p{Devanagari}{1,4}")
_VERB = regex.compile(r"हैं?|हों?|हूँ|हूं|नहीं|[थकदल]ीं?|थ[ाे]|..+[ाीे]ं?|.+[आईए][ँं]?")
_QUOTES = frozenset([*"\"'\u2018“«", "``"])
_INTRODUCES = regex.compile(r"[,:\u2013—]|-+|कि|कहा|बोल[ाीे]|पूछा|बताया|लिखा|चिल्ला(?:या|ई|ए)|हैं?|था")
_FOLLOWS_QUOTE = regex.compile(r"क[ाीेो]|[नस]े|में|जैस[ाीे]|(?:कह|बोल|पूछ)(?:कर|त[ाीे]|[ाीे])")
_QUOTE_TOKENS = 100  # how far back a quotation's start is looked for


def is_word(token: str) -> bool:
    return bool(_LETTER.match(token))


def is_abbreviation(word: str) -> bool:
    """Of a word before a full stop, by a writer who also uses the danda. Sentences end in verbs."""
    return bool(_SHORT_WORD.fullmatch(word)) and is_word(word) and not _VERB.fullmatch(word)


def pipes_as_dandas(tokens: list[str]) -> list[str]:
    """Most keyboards have no danda, so writers type a bar."""
    return [
        DANDA if token == "|" and any(map(is_word, tokens[max(index - 2, 0) : index])) else token
        for index, token in enumerate(tokens)
    ]


def quotation_ends_sentence(tokens: list[str], stop: int, after: int) -> bool:
    """A cry or a question that nothing introduces is followed by who said it."""
    if _FOLLOWS_QUOTE.fullmatch(tokens[after]):
        return False
    earlier = range(stop - 1, max(stop - _QUOTE_TOKENS, -1), -1)
    opening = next((index for index in earlier if tokens[index] in _QUOTES), None)
    if opening is None or tokens[stop][-1] not in "!?":
        return True
    return opening > 0 and bool(_INTRODUCES.fullmatch(tokens[opening - 1]))
