"""Fuzzes the readers of maps. Needs atheris: `python -m tests.fuzz.fuzz_maps -max_total_time=600`."""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["pbmserv"]):
    from pbmserv.mapfiles.problems import MapError
    from tests.mapfiles.samples import CONQUEST, DOMINATION, TOML, read

SAMPLES = [text.encode() for text in (DOMINATION, CONQUEST, TOML)]


def read_a_spliced_map(data: bytes) -> None:
    """The first bytes choose a sample and a piece of it, which the rest replace."""
    form, high, low, length = data[:4].ljust(4, b"\0")
    sample = SAMPLES[form % len(SAMPLES)]
    at = (256 * high + low) % len(sample)
    with suppress(MapError):
        read(sample[:at] + data[4:] + sample[at + length :])


if __name__ == "__main__":
    atheris.Setup(sys.argv, read_a_spliced_map)
    atheris.Fuzz()
