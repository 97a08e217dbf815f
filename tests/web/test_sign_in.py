"""With keys set the pages ask for one, and no other site can send their forms."""

import hmac
from hashlib import sha256

import asyncpg
import pytest

from tests.web.studies import seen
from windvane.runs import app as runs
from windvane.web import app
from windvane.web.sign_in import COOKIE


@pytest.fixture
def start(serve, database_url):
    return lambda keys: serve(
        runs.service, app.service, WINDVANE_API_KEYS=keys, WINDVANE_DATABASE_URL=database_url
    )


@pytest.fixture
async def http(start):
    return await start("old-key,new-key")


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


async def opens(http, cookie):
    return (await http.get("/ui/new", headers={"Cookie": f"{COOKIE}={cookie}"})).status_code == 200


async def test_a_copied_cookie_ends_with_the_sign_out_on_every_replica(http, start):
    replica = await start("old-key,new-key")
    other_browser, cookie = [
        (await http.post("/ui/sign-in", data={"key": "old-key"})).cookies[COOKIE] for _ in range(2)
    ]
    assert await opens(replica, cookie)

    await http.post("/ui/sign-out")

    assert [await opens(each, cookie) for each in (http, replica)] == [False, False]
    assert await opens(replica, other_browser)


async def test_a_cookie_lapses_with_time_and_with_its_key_and_cannot_be_forged(http, start, database_url):
    cookie = (await http.post("/ui/sign-in", data={"key": "old-key"})).cookies[COOKIE]
    token = cookie.partition(".")[0]
    from_hash = hmac.new(sha256(b"new-key").hexdigest().encode(), token.encode(), "sha256").hexdigest()

    assert not await opens(await start("new-key"), cookie)
    for forged in ["", ".", token, f"{token}.{from_hash}", f"0{cookie}", "%C3%A9.%00"]:
        assert not await opens(http, forged)
    sql = await asyncpg.connect(database_url)
    await sql.execute("UPDATE runs.sessions SET expires_at = expires_at - interval '7 days'")
    await sql.close()
    assert not await opens(http, cookie)
