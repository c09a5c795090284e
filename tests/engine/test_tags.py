"""The tags under which structs are stored. Most come from a class's name, and none may ever change.

To rename a class, give it its old tag: `class Forecast(_Event, tag="foreseen")`.
A new struct adds its own here.
"""

import pkgutil
from collections import defaultdict
from importlib import import_module

from msgspec import Struct

import pbmserv

# By the part of the package that declares them, and the field that holds the tag.
TAGS = {
    ("club", "kind"): "announcement close deal delay edit end handover orders rollback undo",
    ("commands", "format"): "2",
    ("engine", "order"): "cards clear end move pass place wait",
    ("games.junior", "event"): "foreseen fought placed walked",
    ("games.junior", "order"): "attack walk",
    ("games.risk", "event"): (
        "battle built closed eliminated loaded moved noted placed retreated sailed sea-battle sortie stacked"
        " traded unloaded unstacked unwitnessed"
    ),
    ("games.risk", "order"): (
        "ally armour attack build engage fighter fortify invade load overrun placeunits sail stack"
        " standing-dice standing-losses standing-retreat transport unally unload unstack"
    ),
    ("notices", "type"): "Bundle Manual MapSheet Note Preview Receipt Report SignIn",
    ("prose", "type"): "Bullets Callout Heading Link Paragraph Picture SmallPrint Table Verbatim",
}


def leaves(base):
    """A class that others extend is only their base, and is never stored itself."""
    return {leaf for each in base.__subclasses__() for leaf in leaves(each) or {each}}


def test_every_stored_tag_is_as_it_was():
    for module in pkgutil.walk_packages(pbmserv.__path__, "pbmserv."):
        # The atlas builder needs libraries that the tests do not.
        if not module.name.endswith("__main__") and ".builder" not in module.name:
            import_module(module.name)
    found = defaultdict(list)
    for struct in leaves(Struct):
        package, *path = struct.__module__.split(".")
        if package == "pbmserv" and (config := struct.__struct_config__).tag:
            found[".".join(path[: 2 if path[0] == "games" else 1]), config.tag_field].append(str(config.tag))
    assert {key: " ".join(sorted(tags)) for key, tags in found.items()} == TAGS
