"""Finds the tokens of raw text, as ranges of its characters.

English is split as the PropBank corpora are: `do n't`, `dam 's`, `flood - hit`, but `re-entry`,
`U.S.` and `1,200.5`. In every script, marks and joiners stay with their letters.

Time is linear in the text: no rule gives back what it has matched, or looks far ahead and fails.
"""

import regex

from eventjax.errors import UserError
from eventjax.text import hindi
from eventjax.text.invisible import VisibleText

MAX_WORD_CHARACTERS = 100_000

# These stand before a name or a number, so their full stop never ends a sentence.
TITLES = (
    "Mr Mrs Ms Messrs Dr Prof Rev Hon St Mt Ft Gov Sen Sens Rep Reps Pres Gen Maj Col Lt Capt Sgt "
    f"Adm Brig Cmdr vs cf e.g i.e approx {hindi.TITLES}"
)
_ABBREVIATIONS = (
    "Jr Sr Esq Inc Corp Co Ltd Bros Dept Univ Ave Blvd Ph.D etc al Rs "
    "Jan Feb Aug Sep Sept Oct Nov Dec Mon Tue Tues Wed Thu Thur Thurs Fri Calif Fla"
)
_BEFORE_NUMBERS = "No Nos no Fig Figs fig Eq Vol vol Art Sec pp p ca c Mar Apr Jun Jul"
# Not anti- or pro-: what follows them is often a trigger by itself, as in "anti-angiogenic".
_PREFIXES = "bi co counter de e ex inter intra mid mis multi non over post pre re semi un"


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(map(regex.escape, words.split()))})"


_APOSTROPHE = r"['\u2019]"
_CLITIC = rf"(?i: n{_APOSTROPHE}t | {_APOSTROPHE}(?:s|m|d|ll|re|ve) ) (?!\w)"
_MANY = f"{{0,{MAX_WORD_CHARACTERS}}}+"  # each repeat of a group takes memory
_TOKEN = regex.compile(
    rf"""
    (?=[^\s\x1c-\x1f]) (?:  # Python, unlike Unicode, counts these four controls as space
      (?i:can)(?=(?i:not)\b) | (?i:gon|wan)(?=na\b)
    | [A-Za-z]++ (?=[\s,])  # most tokens: spare them the other rules
    | [\u0904-\u0939] [\u0900-\u0963]*+ (?=[\s,\u0964])  # and most in Devanagari
    | (?:https?://|www\.) (?: [.,;:!?']{{0,3}}+ [\w/\#%&+=@~-] ){{1,{MAX_WORD_CHARACTERS}}}+
    | \w[\w.+-]{{0,63}}+ @ [\w-]++ (?:\.[\w-]++){_MANY}
    | (?:\p{{L}}\p{{M}}?\.){{2,8}}+ (?!\w)  # U.S.
    | {_any_of(f"{TITLES} {_ABBREVIATIONS}")} \. (?!\.)
    | {_any_of(_BEFORE_NUMBERS)} \. (?=\r?\s?\d)
    | [A-Z] \. (?=\r?\s\p{{L}})  # an initial
    | {_CLITIC}
    | &(?:amp|lt|gt|quot);
    | (?i:(?<!-){_any_of(_PREFIXES)}-(?=[\p{{L}}\d]))?+
      [\p{{L}}\p{{N}}]
      (?: (?!{_CLITIC})
          (?: [\w\p{{N}}]
            | (?<=\d) [.,:/] (?=\d)
            | (?<=\p{{L}}) {_APOSTROPHE} (?=\p{{L}})
            | (?<=\p{{Lu}}) &(?:amp;)? (?=\p{{Lu}})
            | \. (?=[a-z]{{2}})  # example.org; a capital suggests a missing space
          )
      ){_MANY}
    | (?<![\w.]) \.\d++  # p<.05
    | [.!?]++ | -++ | \*++ | =++ | _++ | <++ | >++ | `` | ''
    | \p{{Regional_Indicator}}{{2}}  # a flag
    | . (?: [\p{{M}}\p{{Emoji_Modifier}}] | \u200d\p{{So}}? ){_MANY}
    )
    """,
    regex.VERBOSE,
)


def token_offsets(text: str) -> list[tuple[int, int]]:
    """Each token's half-open range. Every visible character is in exactly one."""
    seen = VisibleText(text)
    return seen.restore(split(seen.text)[1])


def split(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The tokens of a text that has no invisible characters, and their ranges."""
    offsets = [match.span() for match in _TOKEN.finditer(text)]
    tokens = [text[start:end] for start, end in offsets]
    if len(text) > MAX_WORD_CHARACTERS:
        check_word(max(tokens, key=len, default=""))
    return tokens, offsets


def check_word(word: str) -> None:
    if len(word) > MAX_WORD_CHARACTERS:
        raise UserError(
            f"The word that starts {word[:20]!r} has over {MAX_WORD_CHARACTERS:,} characters. "
            "Remove it, or split it with spaces."
        )
