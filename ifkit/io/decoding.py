"""Bytes as text, from Unicode or from Excel's plain "CSV" on Western Windows."""

import math

import charset_normalizer

# In order of preference. A table has too few letters to tell more code pages apart.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    readings = charset_normalizer.from_bytes(
        data,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,  # which would obey a cell that says "charset="
        threshold=math.inf,  # or valid UTF-8 that looks odd would be passed over
        steps=1,
        chunk_size=32,  # the first names, before digits outnumber the letters
    )
    best = min(readings, key=lambda x: ENCODINGS.index(x.encoding), default=None)
    if best is None or (best.encoding == "cp1252" and best.chaos > 0.5):
        raise ValueError("it is not Unicode or Western text: give its encoding=")
    return str(best)
