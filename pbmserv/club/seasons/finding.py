"""Naming a season, and finding it again."""

import re
import secrets
from difflib import get_close_matches

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from pbmserv.club.accounts import members
from pbmserv.club.context import Context, PlayError
from pbmserv.store.tables import Account, Invitation, Offer, Score, Season

_LONGEST_NAME = 32
_NAME = re.compile(rf"[a-z0-9][a-z0-9_-]{{0,{_LONGEST_NAME - 1}}}")
# Only its organiser knows of such a season, or it came to nothing. So its name is free.
_UNSEEN = ("proposed", "cancelled")


def name_in(word: str) -> str:
    return word.strip("\"'“”‘’.,:;!?").lower()


def add_season(context: Context, offer: Offer, name: str) -> None:
    example = f'"{offer.game} season winter-2027 ann bob cy"'
    if not _NAME.fullmatch(name):
        raise PlayError(
            f"A season's name comes first, and is one word of up to {_LONGEST_NAME} letters from a to z, "
            f"digits and hyphens, as in {example}."
        )
    if (player := members.find(context, name)) and player.status == "active":
        raise PlayError(f"{name} is a player. The season's own name comes first, as in {example}.")
    if earlier := context.session.scalar(select(Season).filter_by(name=name)):
        if earlier.offer.status not in _UNSEEN:
            raise PlayError(f'There is a season "{name}" already. Choose another name.')
        context.session.delete(earlier.offer)
        context.session.flush()
    offer.season = Season(name=name, seed=secrets.token_hex(16))


def named(context: Context, name: str, readers: list[Account]) -> Season | None:
    """To whoever may not see it, a private season is as one that never was."""
    query = select(Season).join(Offer).where(Season.name == name, Offer.status.not_in(_UNSEEN))
    season = context.session.scalar(query) if _NAME.fullmatch(name) else None
    return season if season and _is_open_to(season, readers) else None


def require_named(context: Context, name: str, readers: list[Account]) -> Season:
    if season := named(context, name, readers):
        return season
    near = get_close_matches(name[:_LONGEST_NAME], [each.name for each in latest(context, readers)], n=1)
    mend = f"Did you mean {near[0]}?" if near else 'With no name, "table" lists the seasons.'
    raise PlayError(f"There is no such season, or it is private. {mend}")


def latest(context: Context, readers: list[Account], most: int = 50) -> list[Season]:
    """Those that are not over come first."""
    query = select(Season).join(Offer).where(Offer.status.not_in(_UNSEEN))
    seasons = context.session.scalars(query.order_by(Season.is_over, Season.id.desc()).limit(most))
    return [season for season in seasons if _is_open_to(season, readers)]


def of_board(context: Context, number: int) -> Season | None:
    return context.session.scalar(select(Season).join(Score).where(Score.board_id == number).limit(1))


def of_player(context: Context, account: Account) -> list[Season]:
    """The seasons that he was asked to, or organises, and that are not over."""
    query = (
        select(Season)
        .join(Offer)
        .join(Invitation)
        .where(Invitation.account_id == account.id, Offer.status.not_in(_UNSEEN), ~Season.is_over)
    )
    return list(context.session.scalars(query.order_by(Season.id)))


def lock(context: Context, season: Season) -> Season:
    """Its offer's lock guards it. Whatever was read of it before is read again."""
    context.session.execute(select(Offer.id).filter_by(id=season.offer_id).with_for_update())
    whole = selectinload(Season.offer).selectinload(Offer.invitations)
    query = select(Season).filter_by(id=season.id).options(whole).execution_options(populate_existing=True)
    return context.session.scalars(query).one()


def _is_open_to(season: Season, readers: list[Account]) -> bool:
    if not season.offer.terms.get("private") or any(reader.is_admin for reader in readers):
        return True
    return any(each.account in readers and each.part != "removed" for each in season.offer.invitations)
