"""What a newcomer uploads, and runs to look at."""

from tests.report.markup import Parsed
from tests.support.studies import PAGE
from windvane_api import AsyncClient

TABLE = (
    "id;question;expected\n"
    "opens;At what hour does the shop open?;9\n"
    "staff;How many staff work there?;12\n"
    "owner;Where was the owner born?;Porto\n"
)
FILES = {"document": ("shop.txt", PAGE.encode()), "questions": ("shop.csv", TABLE.encode("utf-16"))}
FIELDS = {"kind": "content", "models": "lab/m", "repeats": "2", "variants": "0"}


async def finished(http, study):
    """The id of a run of this study, once it has ended or paused."""
    async with AsyncClient(str(http.base_url), "") as client:
        run = await client.submit(study)
        async for _ in client.watch(run.id, every_s=0.05):
            pass
    return run.id


def seen(reply, status=200):
    assert reply.status_code == status, reply.text[-2_000:]
    assert reply.headers["content-type"].startswith("text/html")
    return Parsed(reply.text)


async def sent(http, fields, files=None, draft="0" * 32):
    """The page that a draft's form leads to."""
    return seen(await http.post(f"/ui/drafts/{draft}", data=fields, files=files, follow_redirects=True))
