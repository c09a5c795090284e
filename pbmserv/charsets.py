"""Turns bytes into text, for mail and files alike."""

import logging
from encodings import normalize_encoding
from encodings.aliases import aliases
from typing import NamedTuple

# What a label means. Only real charsets have aliases, so a sender cannot pick a slow codec such as punycode.
_CODECS = {name: name for name in aliases.values()} | {
    # Mail programs put these labels on anything.
    **dict.fromkeys(("latin_1", "cp1252", "utf_16"), "utf_8"),
    # Python does not know these labels, or takes them for less than mail programs send under them.
    **dict.fromkeys(("windows_874", "cp874", "tis_620"), "cp874"),
    **dict.fromkeys(("windows_31j", "shift_jis", "x_sjis"), "cp932"),
    **dict.fromkeys(("gb2312", "gbk", "x_gbk"), "gb18030"),
    "big5": "cp950",
    "euc_kr": "cp949",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859_9": "cp1254",
    "iso_8859_8_i": "iso8859_8",
    "koi8_u": "koi8_u",
    "x_mac_roman": "mac_roman",
}


class Decoded(NamedTuple):
    text: str
    # Neither a byte-order mark, the label nor UTF-8 fitted, so the bytes were taken for Western.
    is_guess: bool


def decode(data: bytes, label: str = "") -> Decoded:
    """The text of any bytes, with every character as it was. `label` is the charset that they claim."""
    name = label and normalize_encoding(label.lower())
    codec = _CODECS.get(aliases.get(name, name), "utf_8")
    # bs4 takes a tenth of a second to load, which cron's process a minute need not spend on plain ASCII.
    if codec == "utf_8" and data.isascii():
        return Decoded(data.decode(), False)
    from bs4.dammit import UnicodeDammit

    # It warns on standard error of a text that is empty.
    logging.getLogger("bs4.dammit").disabled = True
    # Latin-1 fits any bytes, so the result never depends on which detectors happen to be installed.
    found = UnicodeDammit(data, user_encodings=[codec, "utf_8", "cp1252", "latin_1"])
    return Decoded(found.unicode_markup or "", found.original_encoding in ("cp1252", "latin_1"))
