"""Reports on a map at the limit of 255 territories."""

import pytest

from tests.mapfiles.clubs import add
from tests.mapfiles.samples import largest

USUAL = "Dürrenmoos Heath {:03}"
LONGEST = "Великое княжество за дальними горами и тёмными лесами {:03}"


@pytest.mark.parametrize(("name", "is_kept"), [(USUAL, True), (LONGEST, False)], ids=["usual", "longest"])
def test_a_report_keeps_its_map_and_is_not_clipped(site, name, is_kept):
    add(site, largest(name.format), "large")
    site.signup("ann", pictures=True)
    site.mail("ann", f"simrisk challenge ann {'bot:easy ' * 5}-map=large")
    for _ in range(2):
        site.order("ann", site.bot_orders("ann"))
    report = site.latest("ann")
    assert "You took" in report.text and b"image/png" in report.raw
    assert len(report.raw) < 300_000 and len(report.html.encode()) < 102_000
    assert (name.format(255) in report.words) == is_kept != ("by their codes" in report.words)
