"""The dashboard and the alerts, against what a server really exports."""

import json
import re
from collections import defaultdict

import httpx
import yaml
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families

from tests.support.processes import Process, environment
from tests.support.shared import ROOT
from tests.support.studies import content_study
from windvane_api import AsyncClient

ADDED_BY_PROMETHEUS = {"job", "instance"}


def expressions():
    dashboard = json.loads((ROOT / "infra/grafana/dashboards/windvane.json").read_text())
    (alerts,) = yaml.safe_load((ROOT / "infra/prometheus/alerts.yaml").read_text())["groups"]
    queries = [target for panel in dashboard["panels"] for target in panel["targets"]]
    return [each["expr"] for each in queries + alerts["rules"]]


def names_in(expression):
    """The metrics and the labels of a PromQL expression."""
    label_lists = r"\{[^}]*\}|\b(?:by|on) \([^)]*\)"
    bare = re.sub(r'"[^"]*"|\[[^]]*\]', "", expression)
    labels = set(re.findall(r"\w+", " ".join(re.findall(label_lists, bare)))) - {"by", "on"}
    metrics = set(re.findall(r"\b[a-z]\w+\b(?! *\()", re.sub(label_lists, "", bare))) - {"and", "up"}
    return metrics, labels - ADDED_BY_PROMETHEUS


async def test_every_metric_and_label_that_they_use_is_exported(tmp_path, database_url, upstream):
    upstream.reply = lambda _: web.Response(status=503) if len(upstream.calls) == 1 else "9"
    variables = {"WINDVANE_DATABASE_URL": database_url, "WINDVANE_CONFIG": upstream.providers_file(tmp_path)}
    exported = defaultdict(set)

    async def missing():
        for family in text_string_to_metric_families((await http.get(f"{server.url}/metrics")).text):
            for sample in family.samples:
                exported[sample.name] |= set(sample.labels)
        used = [names_in(expression) for expression in expressions()]
        return [
            (metric, labels)
            for metrics, labels in used
            for metric in metrics
            if metric not in exported or not labels <= exported[metric]
        ]

    async with (
        Process("all", tmp_path, environment(WINDVANE_HOME=tmp_path, **variables)) as server,
        AsyncClient(server.url) as client,
        httpx.AsyncClient(trust_env=False) as http,
    ):
        await client.wait((await client.submit(content_study())).id)
        assert await missing() == []
    assert len({metric for expression in expressions() for metric in names_in(expression)[0]}) >= 10
