import pytest

from windvane.scoring import app as scoring
from windvane_api import AsyncClient


@pytest.fixture
async def client(serve):
    http = await serve(scoring.service)
    async with AsyncClient(str(http.base_url)) as client:
        yield client
