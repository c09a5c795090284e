import random

import pytest

from pbmserv.engine.notation.reserved import reserved_words
from pbmserv.mapfiles.codes import may_be_a_code
from tests.mapfiles.samples import TOML, grid, read


def codes_of(names, across=4):
    return [land.code for land in read(grid(names, across)).map.territories]


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        ("Brazil, North Africa, Rath/Heumar, Île de Ré", "bra naf rhe ile"),
        ("Alabama, Alaska", "alb als"),
        ("Territory01, Territory36, Territory36!, Territory1A", "z1 z36 z36b z1a"),
        ("12, 7, a1, Carcass 2", "z12 z7 a1 c2"),
        ("n1, x2", "na1 xa2"),
        ("Allier, Endor, Passau, Theben", "alr endo pas thb"),
        ("Москва, 北京", "z1 z2"),
        ("Ain, Ainsdale", "ain ans"),
    ],
)
def test_a_code_recalls_its_name(names, codes):
    assert codes_of(names.split(", ")) == codes.split()


def test_numbers_that_repeat_take_their_continents_letters():
    assert codes_of(["1", "2", "1", "2"], across=1) == ["ba1", "ba2", "bb1", "bb2"]


@pytest.mark.parametrize("seed", range(3))
def test_codes_are_unique_and_no_keywords_whatever_the_names(seed):
    chance = random.Random(seed)
    words = [word for word in sorted(reserved_words()) if word.isalpha()]
    names = [[chance.choice(words), "Same", "?!", f"n{chance.randrange(9)}"][at % 4] for at in range(255)]
    codes = codes_of(names, 16)
    assert len(set(codes)) == 255 and all(map(may_be_a_code, codes))


def test_an_author_cannot_choose_a_keyword():
    found = read(TOML.replace("fen ", "all ").replace('"fen"', '"all"'))
    assert found.warnings == ['line 13: "all" cannot be a code, so Fenwick is fen']
