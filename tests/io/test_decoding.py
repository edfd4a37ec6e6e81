"""Tables with few letters, in the encodings that spreadsheets write."""

import pytest

from ifkit.io.decoding import decode

WESTERN = ["Größe;Maß", "âge;cœur", "año;niño", "ação;São", "højde;Åse", "°C;µg", "a;€"]
OTHERS = ["имя;рост", "姓名;身高", "μ;ν", "a;−3", "ÜÖc;a", "charset=cp1252;é"]
ROWS = "1;2,5\n" * 50_000


def tables(words):
    return [f"{words}\n1;2\n", f"{words}\n{ROWS}", f"a;b\n{ROWS}{words}\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_always_read_as_unicode(encoding):
    for words in WESTERN + OTHERS:
        for text in tables(words):
            assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("words", WESTERN)
def test_western_text_is_read_wherever_its_accents_are(words):
    for text in tables(words):
        assert decode(text.encode("cp1252")) == text
