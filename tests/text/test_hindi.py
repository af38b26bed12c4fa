import pytest

from eventjax.text.standoff import from_text


@pytest.mark.parametrize(
    "sentences",
    [
        ["श्रीमती. राव ता. हवेली में रहती हैं।", "पं. शर्मा ने 5 कि.मी. सड़क बनवाई।"],
        ["पुल टूट गया.", "गाँव खाली है.", "पानी नहीं रुका.", "सेना आई।"],
        ["नदी में बाढ़ आई.", "लोग घर से भागे."],
        ['बच्चे ने "आग!" चिल्लाकर सबको जगाया।'],
        ['"कौन है?" माँ ने पूछा।', "कोई नहीं बोला।"],
        ['उसने कहा, "भागो!"', "सब भाग गए।"],
        ['"पुल टूट गया।"', "लोग रुक गए।"],
        ["पुल टूटा|", "सेना आई ||", "पानी उतरा |"],
        ["Rain | Floods | Café"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    found = from_text(text, "d").sentences
    assert [text[s.offsets[0][0] : s.offsets[-1][1]] for s in found] == sentences
    assert all(s.tokens == [text[a:b] for a, b in s.offsets] for s in found)
