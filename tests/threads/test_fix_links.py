import datetime as dt

import pytest

from uptake.domain.threads import Channel, Comment, Thread
from uptake.threads.fix_links import fixed_by_pull, fixes_named_in

NOW = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)


@pytest.mark.parametrize(
    ("body", "reports"),
    [
        ("Fixes #3, #4 and #5", [3, 4, 5]),
        ("Closes: https://github.com/former-owner/rl/issues/3", [3]),
        ("修复 #3", [3]),
        ("Fixes acme/other#3, like #4", []),
        ("<!-- Fixes #3 -->\n> Fixes #4", []),
        ("Fixes #99999999999999999999", []),
    ],
)
def test_what_a_pull_request_fixes(body, reports):
    links = fixed_by_pull(Thread("acme/rl", 9, True, "Mend it", body, NOW, NOW))
    assert [(link.report, link.pull) for link in links] == [(report, 9) for report in reports]


@pytest.mark.parametrize(
    ("body", "pulls"),
    [
        ("The fix is in https://github.com/acme/rl/pull/7.", [7]),
        ("PR #6 introduced it. I opened PR #7", [7]),
        ("#7 did not fix it", []),
        ("Like #7", []),
    ],
)
def test_the_fixes_that_comments_name(body, pulls):
    report = Thread("acme/rl", 1, False, "It is wrong", "", NOW, NOW)
    comment = Comment("acme/rl", Channel.CONVERSATION, 1, 1, body, NOW, NOW)
    assert [link.pull for link in fixes_named_in(report, [comment])] == pulls
