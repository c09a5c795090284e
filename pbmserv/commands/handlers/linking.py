"""The request for a link to the web page."""

from pbmserv.club import links
from pbmserv.club.post import OutgoingMail
from pbmserv.commands.request import RequestCall, request

_ASKING = r"(?:(?:re)?send|mail|give)(?: me)?|I (?:need|want)|(?:can|could|may) I (?:have|get)"
_LINK = r"(?:(?:a|the|my|another) )?(?:(?:new|fresh) )?(?:(?:(?:sign|log)[- ]?(?:in|on)|web|magic) )?link"


@request(
    "LINK",
    "Get a link that signs you in to the web page.",
    rf"(?:(?:{_ASKING}) )?{_LINK}(?: again)?",
    r"(?:sign|log) me in",
    r"(?:where (?:can|do) I )?(?:see|view|follow|watch|find|play) (?:this|it|(?:the|this|my|our) \w+) "
    r"(?:on the (?:web|internet)|on a web ?(?:site|page)|online|in (?:a|my) browser)",
    r"(?:is there|do you have|where(?:'s| is)) (?:an?|the) web ?(?:site|page)",
    takes_questions=True,
)
def link(call: RequestCall) -> OutgoingMail:
    asker = call.asker
    return links.link_mail(asker.context, asker.account, asker.match)
