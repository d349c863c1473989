"""Every generated file, by its path in the repository."""

from pathlib import Path

import yaml

from dashboards import (
    boards,
    burn_alerts,
    canary_alerts,
    grafana_alerts,
    health_alerts,
    metrics_page,
    prometheus_rules,
    routes,
    rule_tests,
    signal_alerts,
    signals_page,
    spend_alerts,
)

ROOT = Path(__file__).parents[1]
GROUPS = [
    signal_alerts.group(),
    *burn_alerts.groups(),
    canary_alerts.group(),
    spend_alerts.group(),
    health_alerts.group(),
]

_NOTICE = "Written by `python -m dashboards`. Change the generator, not this file."


def outputs() -> dict[str, str]:
    # A chart can read only what is inside its own folder.
    also_in_chart = {
        "prometheus/rules.yaml": _yaml(prometheus_rules.rule_file(GROUPS)),
        "grafana/alerts.yaml": _yaml(grafana_alerts.provisioning_file(GROUPS)),
        **{f"grafana/{board.name}.json": board.as_json() for board in boards.ALL},
    }
    return {
        **{f"dashboards/{path}": text for path, text in also_in_chart.items()},
        **{f"helm/evalmon/files/{path}": text for path, text in also_in_chart.items()},
        "dashboards/prometheus/rules_test.yaml": _yaml(rule_tests.test_file(GROUPS)),
        "dashboards/alertmanager/alertmanager.yaml": _yaml(routes.config()) + routes.RECEIVERS,
        "docs/metrics.md": f"<!-- {_NOTICE} -->\n{metrics_page.markdown()}",
        "docs/signals.md": f"<!-- {_NOTICE} -->\n{signals_page.markdown()}",
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _yaml(document: object) -> str:
    return f"# {_NOTICE}\n" + yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=10_000)
