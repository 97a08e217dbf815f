"""With keys set the pages ask for one, and no other site can send their forms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web.studies import seen
from windvane.web import app, sign_in


@pytest.fixture
async def http(serve):
    return await serve(app.service, WINDVANE_API_KEYS="old-key,new-key")


async def test_every_page_and_form_asks_for_a_key(http):
    pages = ["/", "/ui/new", "/ui/compare", "/ui/runs/r", "/ui/drafts/d", "/ui/drafts/d/estimate"]
    pages += [f"/ui/runs/r/{each}" for each in ("report", "report.html", "export?format=csv", "grades")]
    forms = [f"/ui/runs/r/{each}" for each in ("cancel", "resume", "grades", "audit", "again", "reference")]

    for reply in [*[await http.get(path) for path in pages], *[await http.post(path) for path in forms]]:
        assert reply.status_code == 303
        assert reply.headers["location"].startswith("/ui/sign-in?next=")
    asked = seen(await http.post("/ui/drafts/d", data={"models": "lab/m"}))
    guessed = await http.post("/ui/drafts/d", data={"pending": asked.field("pending"), "key": "guess"})
    assert "not one of this server’s keys" in seen(guessed, 403).text


async def test_signing_in_and_out(http):
    form = seen(await http.get("/ui/new", follow_redirects=True))
    wrong = await http.post("/ui/sign-in", data={"key": "guess"})
    right = await http.post("/ui/sign-in", data={"key": "new-key", "next": form.field("next")})

    assert "not one of this server’s keys" in seen(wrong, 403).text
    assert right.headers["location"] == "/ui/new"
    cookie = right.headers["set-cookie"].lower()
    assert ("httponly" in cookie, "samesite=lax" in cookie, "new-key" in cookie) == (True, True, False)
    assert "New study" in seen(await http.get("/ui/new")).text
    assert (await http.get("/openapi.json")).status_code == 401  # The cookie opens only the pages.
    await http.post("/ui/sign-out")
    assert (await http.get("/ui/new")).status_code == 303


async def test_signing_in_never_leads_to_another_site(http):
    for target in ["https://a.test/", "//a.test", "/\\a.test", "/ui/\r\nX: y"]:
        reply = await http.post("/ui/sign-in", data={"key": "old-key", "next": target})
        assert reply.headers["location"] == "/"


async def test_a_form_from_another_site_is_refused_even_when_signed_in(http):
    await http.post("/ui/sign-in", data={"key": "old-key"})

    for headers in [{"Sec-Fetch-Site": "same-site"}, {"Origin": "https://a.test"}, {"Origin": "null"}]:
        for path in ["/ui/drafts/d", "/ui/runs/r/cancel", "/ui/sign-in", "/ui/sign-out"]:
            assert (await http.post(path, data={"key": "old-key"}, headers=headers)).status_code == 403


async def test_a_page_allows_no_foreign_or_injected_code(http):
    policy = (await http.get("/ui/sign-in")).headers["content-security-policy"]

    assert policy.startswith("default-src 'none';")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_a_cookie_lapses_with_time_and_with_its_key():
    cookie = sign_in.signed_cookie("old", 1_000)
    expiry, signature = cookie.split(".")

    assert sign_in.is_valid_cookie(cookie, ["new", "old"], 2_000)
    assert not sign_in.is_valid_cookie(cookie, ["new"], 2_000)
    assert not sign_in.is_valid_cookie(cookie, ["old"], 1_000 + sign_in.COOKIE_LIFETIME_S)
    assert not sign_in.is_valid_cookie(f"{int(expiry) + 1}.{signature}", ["old"], 2_000)


@given(st.text() | st.from_regex(r"\d{1,12}\.[0-9a-f]{64}", fullmatch=True))
def test_no_other_text_is_a_cookie(text):
    assert not sign_in.is_valid_cookie(text, ["key"], 0)
