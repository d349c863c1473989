"""The queries of the shipped dashboards."""

import json
import re

import yaml

from dashboards.outputs import ROOT

BOARDS = [json.loads(path.read_text()) for path in ROOT.glob("dashboards/grafana/*.json")]
PANEL_QUERIES = {
    f"{board['uid']}: {panel['id']} {panel['title']}: {target['legendFormat']}": target["expr"]
    for board in BOARDS
    for panel in board["panels"]
    for target in panel.get("targets", [])
}
_ALERTS = yaml.load((ROOT / "dashboards/grafana/alerts.yaml").read_text(), yaml.CSafeLoader)
GRAFANA_RULES = [rule for group in _ALERTS["groups"] for rule in group["rules"]]
# These need days of history, so they are run on the demo's.
AGAINST_BASELINES = {
    name: expr
    for name, expr in PANEL_QUERIES.items()
    if name.endswith(" baseline")
    or re.search(
        "(-agents:|baseline|Answer length|unusual model|Supported claims|service:).* threshold$",
        name,
    )
}


def interpolated(expr, **chosen):
    values = {"window": "1m", "__range": "1m", **chosen}
    return re.sub(r"\$(\w+)", lambda match: values.get(match[1], ".*"), expr)


def has_data(server, expr, **chosen):
    found = server.query(interpolated(expr, **chosen))
    return any(series["value"][1] != "NaN" for series in found)
