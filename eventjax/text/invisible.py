"""Characters that a reader cannot see, and that a model must not see either."""

import regex

# Thai, Lao, Myanmar and Khmer mark the ends of words with a zero-width space.
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_INVISIBLE = regex.compile(
    r"""
    \p{Default_Ignorable_Code_Point}
    # But these are spelling: in Persian and its like, beside a virama, and within an emoji.
    (?<! [\p{Arabic}\p{Syriac}\p{Mongolian}\p{ccc=Virama}] [\u200c\u200d\u180b-\u180f] )
    (?<! [\p{So}\p{Emoji_Modifier}] [\ufe0e\ufe0f\U000e0020-\U000e007f]{1,8} )
    (?! (?<=\u200d) (?: \p{ccc=Virama} | (?<=[\p{So}\p{Emoji_Modifier}]\ufe0f?.) \p{So} ) )
    """,
    regex.VERBOSE,
)
_WORD_BREAK = regex.compile(rf"(?<={_UNSPACED})\u200b(?={_UNSPACED})")
# These belong to the character before them, so no token ends just short of one.
_ATTACHED = regex.compile(r"[\u200c\u200d\p{Variation_Selector}]")


def visible(text: str) -> str:
    """The text without soft hyphens, zero-width spaces, marks of direction and their like."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


class VisibleText:
    """A text without its invisible characters, and the way back to the original's offsets."""

    def __init__(self, original: str) -> None:
        self._original = original
        spaced = _WORD_BREAK.sub(" ", original) if "\u200b" in original else original
        found = () if spaced.isascii() else _INVISIBLE.finditer(spaced)
        # For each character removed, the place in `text` that it stood before.
        self._gaps = [match.start() - earlier for earlier, match in enumerate(found)]
        self.text = visible(spaced) if self._gaps else spaced

    def restore(self, offsets: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Ascending ranges of `text` as ranges of the original."""
        if not self._gaps:
            return offsets
        restored, removed, gaps = [], 0, [*self._gaps, len(self.text) + 1]
        for start, end in offsets:
            while gaps[removed] <= start:
                removed += 1
            first = start + removed
            while gaps[removed] < end:
                removed += 1
            while gaps[removed] == end and _ATTACHED.match(self._original, end + removed):
                removed += 1
            restored.append((first, end + removed))
        return restored
