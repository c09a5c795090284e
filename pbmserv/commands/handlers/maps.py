"""Commands that list, show, add and remove maps."""

from pbmserv.club import maps
from pbmserv.club.post import OutgoingMail
from pbmserv.club.tokens import TokenClaims
from pbmserv.commands.call import Call
from pbmserv.commands.declaration import command
from pbmserv.engine.maps import name_in
from pbmserv.games import MAIN_GAME
from pbmserv.notices import MapSheet, note
from pbmserv.prose.document import Block, Callout, Heading, Link, Paragraph, Verbatim
from pbmserv.prose.words import counted, territories

_HOW_TO_ADD = (
    'To add one, mail "map add NAME" with its file attached: a .map of Domination or Conquest, with its '
    'picture and cards if it has them, or a zip of them all. "help maps" tells more.'
)
_BROKEN = "That map cannot be played, so it was not added. Mend it, and attach it to an answer to this mail."
_NO_FILE = (
    "No file was attached, so no map was added: a map that is typed into a mail is not read. Save it as a "
    'file, and attach that to an answer to this mail. "help maps" tells of the formats.'
)


@command("maps [NAME]", "The maps; with a name, that map drawn, with its codes.", "maps")
def list_maps(call: Call) -> OutgoingMail:
    context = call.context
    if (name := maps.name_typed(call["NAME"])) not in ("", "list", "please"):
        game_map = maps.named(context.session, name)
        return call.answer_with(
            MapSheet(name_in(game_map.name), game_map.source, (_how_to_play(call, name),))
        )
    # Behind bars, since the titles are members' words.
    lines = [
        f"{each.name}: {territories(each.territories)}, {counted(each.continents, 'continent')}"
        + (f"; {each.title}" if each.title else "")
        + (f"; added by {each.owner}" if each.owner else "")
        for each in maps.listed_maps(context.session)
    ]
    url = context.settings.web_url
    gallery = [Link("See them all", f"{url}/maps")] if url else []
    seeing = 'To see one drawn, with its codes, mail "maps NAME".'
    return call.answer(
        "The maps", Verbatim(lines), *gallery, _how_to_play(call, "NAME"), f"{seeing} {_HOW_TO_ADD}"
    )


@command("map list|show [NAME]", 'The same as "maps".', "maps")
def show_map(call: Call) -> OutgoingMail:
    return list_maps(call)


@command("map add USER PASS NAME...", "Adds the attached map, or replaces your own of that name.", "maps")
def add_map(call: Call) -> OutgoingMail:
    name, attached = maps.checked_name(call["NAME"]), call.mail.attached_map
    if attached is None or attached.source is None:
        why = (
            [Callout(_BROKEN, alarm=True), Verbatim(attached.problems)] if attached else [Paragraph(_NO_FILE)]
        )
        claims = TokenClaims("account", {"map": name})
        return OutgoingMail(note("The map was not added", *why), "error", call.account, claims=claims)
    maps.add(call.context, name, attached.source, call.account)
    blocks: list[Block] = [
        Callout(f"The map {name} is added, and any member can now play on it."),
        _how_to_play(call, name),
    ]
    for title, remarks in (("Warnings", attached.warnings), ("Notes", attached.notes)):
        blocks += [Heading(title), Verbatim([f"* {remark}" for remark in remarks])] if remarks else []
    return call.answer_with(MapSheet(name, attached.source, tuple(blocks)))


@command("map remove USER PASS NAME...", "Removes a map that you added. Its boards keep it.", "maps")
def remove_map(call: Call) -> OutgoingMail:
    name = maps.remove(call.context, call["NAME"], call.account)
    return call.answer(
        "The map is removed", f"No new board can choose {name}. Those that are played on it keep it."
    )


def _how_to_play(call: Call, name: str) -> Paragraph:
    user = call.senders[0].name if call.senders else "USERID"
    example = f"{MAIN_GAME} challenge {user} bot -map={name}"
    return Paragraph(f'To play, put -map={name} in a challenge, as in "{example}".')
