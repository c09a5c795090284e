"""The gallery of maps."""

from pbmserv.club import maps
from pbmserv.web import gallery
from tests.mapfiles.clubs import add, forget_maps
from tests.mapfiles.samples import ODD


def test_the_gallery_shows_a_map_until_it_is_removed(site, web):
    add(site, ODD, "odd")
    forget_maps()
    assert 'href="maps/odd"' in web.get("/maps").text
    page = web.get("/maps/odd").text
    assert "&lt;script&gt;x" in page and "<script>x" not in page and "<code>z36b</code>" in page
    assert web.get("/maps/odd.png").content.startswith(b"\x89PNG")
    key = site.server.transact(lambda context: maps.named(context.session, "odd").name)
    site.start("ann bot", "-map=odd")
    site.server.transact(lambda context: maps.remove(context, "odd", None))
    for path in ("odd", "odd.png", key, "junior"):
        assert web.get(f"/maps/{path}").status_code == 404
    assert web.get("/boards/1.png").status_code == 200


def test_the_gallery_is_paged(site, web, monkeypatch):
    monkeypatch.setattr(gallery, "MAPS_A_PAGE", len(maps.SHIPPED))
    add(site)
    first, second = web.get("/maps").text, web.get("/maps?page=2").text
    assert "?page=2" in first and "maps/vale" not in first
    assert "maps/vale" in second and "?page=3" not in second
    assert web.get("/maps?page=3").status_code == 404
