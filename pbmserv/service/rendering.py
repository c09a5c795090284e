"""Renders an outbox row as the mail that leaves."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from urllib.parse import quote

import msgspec

from pbmserv.club import maps
from pbmserv.club.accounts import signin
from pbmserv.engine.maps import is_at_hand, load_map
from pbmserv.engine.view import Names, View
from pbmserv.mail.outgoing.compose import Draft, compose
from pbmserv.notices import OutboxPayload, maps_in
from pbmserv.prose.document import Document, Picture
from pbmserv.reports.fitting import by_codes, is_too_wordy, largest_mail, smaller_by
from pbmserv.reports.html import as_html
from pbmserv.reports.recipient import Recipient
from pbmserv.reports.text import as_text
from pbmserv.reports.writing import attachments, with_late_news, write
from pbmserv.service.held import cause_of
from pbmserv.service.pictures import Pictures
from pbmserv.service.server import Server
from pbmserv.settings import Settings
from pbmserv.store.tables import OutboxMail

log = logging.getLogger(__name__)

LONGEST_LOCAL_PART = 64
_decode = msgspec.json.Decoder(OutboxPayload).decode


class Renderer:
    def __init__(self, server: Server) -> None:
        self._server, self._settings = server, server.settings
        self._pictures = Pictures(server.home / "pictures")

    def raw(self, mail: OutboxMail) -> bytes:
        """The mail's bytes. A report that is too large, or whose map cannot be drawn, leaves as text."""
        try:
            draft = self.draft(mail)
            raw = compose(draft)
            most = largest_mail(_decode(mail.dispatch).notice) if draft.images else len(raw)
            if len(raw) > most:
                raw = compose(replace(draft, images=smaller_by(len(raw) - most, draft.images)))
            if len(raw) <= most:
                return raw
        except Exception as error:
            log.error("outbox %d leaves as plain text: %s", mail.id, cause_of(error))
        return compose(self.draft(mail, text_only=True))

    def draft(self, mail: OutboxMail, text_only: bool = False) -> Draft:
        payload, address = _decode(mail.dispatch), self._settings.address
        self._load_maps(payload)
        text_only = text_only or payload.text_only
        draw = None if text_only else self._drawer(mail)
        recipient = Recipient(payload.zone, draw, self._settings.web_url, partial(self._new_link, mail))
        subject, document = write(payload.notice, recipient)
        document = with_late_news(document, payload)
        text, html = _words(document, payload, text_only)
        tag = f"{payload.game} {mail.board_id}" if payload.game else "pbmserv"
        reply_to = reply_address(self._settings, payload.token)
        return Draft(
            sender=address,
            sender_name="pbmserv",
            recipient=mail.recipient,
            subject=f"[{tag}] {subject}",
            message_id=mail.message_id,
            date=mail.queued_at + timedelta(seconds=payload.dated_later_by),
            text=text,
            html=html,
            images={block.name: block.png for block in document.blocks if isinstance(block, Picture)},
            attachments=attachments(payload.notice, payload.wants_json),
            reply_to=reply_to,
            in_reply_to=payload.in_reply_to or payload.thread,
            references=tuple(filter(None, (payload.thread, payload.in_reply_to))),
            headers=_headers(mail, payload, reply_to, address),
        )

    def _load_maps(self, payload: OutboxPayload) -> None:
        """Another process may have queued the mail."""
        for key in maps_in(payload.notice):
            if not is_at_hand(key):
                with self._server.reading() as context:
                    maps.ready(context.session, key)

    def _new_link(self, mail: OutboxMail, account_id: int) -> str:
        return self._server.transact(
            lambda context: signin.new_link(context, account_id, mail.recipient, mail.board_id)
        )

    def _drawer(self, mail: OutboxMail) -> Callable[[View, Names], bytes]:
        return lambda view, names: self._pictures.of(
            view, names, mail.board_id if mail.kind == "report" else None
        )


def _words(document: Document, payload: OutboxPayload, text_only: bool) -> tuple[str, str | None]:
    """The text and the HTML. Only a player's map has names enough, and long enough, to need a second try."""

    def written(document: Document) -> tuple[str, str | None]:
        return as_text(document), None if text_only else as_html(document)

    text, html = written(document)
    for game_map in map(load_map, dict.fromkeys(maps_in(payload.notice))):
        if game_map.source and is_too_wordy(text, html or ""):
            text, html = written(document := by_codes(document, game_map))
    return text, html


def reply_address(settings: Settings, token: str) -> str:
    """The address tagged with a token. Empty where it can have no tag: the Message-ID carries one too."""
    local, _, domain = settings.address.rpartition("@")
    fits = len(f"{local}+{token}".encode()) <= LONGEST_LOCAL_PART
    return f"{local}+{token}@{domain}" if token and fits and settings.mail.plus_addressing else ""


def _headers(mail: OutboxMail, payload: OutboxPayload, reply_to: str, address: str) -> dict[str, str]:
    headers = {
        "X-PBM-Kind": mail.kind,
        "Auto-Submitted": "auto-replied" if payload.in_reply_to else "auto-generated",
        "X-Auto-Response-Suppress": "All",
    }
    if mail.board_id is not None:
        headers |= {"X-PBM-Board": str(mail.board_id), "X-PBM-Turn": str(payload.turn)}
    if payload.token and (payload.for_watcher or mail.kind in ("report", "reminder", "invitation")):
        # The mail that this link writes answers nothing, so its address or its subject must hold the token.
        subject = "unsubscribe" if reply_to else f"unsubscribe {payload.token}"
        link = f"mailto:{quote(reply_to or address, safe='@+')}?subject={quote(subject)}"
        headers["List-Unsubscribe"] = f"<{link}>"
    return headers
