"""Rewrite the atlas files: `python -m pbmserv.drawing.atlas.builder FOLDER`."""

import argparse
from pathlib import Path

import msgspec

from pbmserv.drawing.atlas import atlas_path
from pbmserv.drawing.atlas.builder.assemble import coarser_atlas, covered, planned_atlas
from pbmserv.drawing.atlas.builder.coasts import lay_out
from pbmserv.drawing.atlas.builder.globe import COUNTRIES, PROVINCES, read_territories
from pbmserv.drawing.atlas.builder.plan import load_plans
from pbmserv.engine.maps import map_files


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pbmserv.drawing.atlas.builder")
    parser.add_argument("folder", type=Path, help=f"holds {COUNTRIES} and {PROVINCES}, at any depth")
    folder = parser.parse_args().folder
    countries, provinces = (
        next(folder.rglob(name), None) or parser.error(f"there is no {name} under {folder}")
        for name in (COUNTRIES, PROVINCES)
    )
    plans = load_plans()
    lands = {
        name: lay_out(read_territories(countries, provinces, plan), plan)
        for name, plan in plans.items()
        if plan.sources
    }
    atlases = {
        name: planned_atlas(name, lands.get(name) or covered(name, lands["world"]), plan)
        for name, plan in plans.items()
    }
    for name in map_files():
        atlas = atlases.get(name) or coarser_atlas(name, lands["world"], atlases["world"], plans["world"])
        atlas_path(name).write_bytes(msgspec.json.encode(atlas) + b"\n")
        print(f"Wrote {atlas_path(name)}")


if __name__ == "__main__":
    main()
