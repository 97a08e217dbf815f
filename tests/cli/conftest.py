import pytest

from tests.support.commands import Shell
from tests.support.studies import content_study, shop_model


@pytest.fixture
def shell(tmp_path, database_url, upstream):
    """A folder with `study.yaml`, whose model is priced at a cent a call."""
    upstream.reply = shop_model
    price = {"price": {"input": 100, "output": 0}}
    config = upstream.providers_file(tmp_path, models={"m": price}, limits={"concurrency": 1})
    shell = Shell(tmp_path, WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config)
    shell.write("study.yaml", content_study())
    return shell
