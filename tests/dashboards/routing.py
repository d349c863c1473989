import yaml

from dashboards.outputs import ROOT
from tests.support.prometheus import HTTP


def shipped_routes(webhook_url=None, **timers):
    """The shipped Alertmanager config, with a webhook for the pager and for tickets."""
    config = yaml.safe_load((ROOT / "dashboards/alertmanager/alertmanager.yaml").read_text())
    for receiver in config["receivers"]:
        if webhook_url and receiver["name"] in ("pager", "tickets"):
            receiver["webhook_configs"] = [{"url": webhook_url}]
    for route in config["route"]["routes"]:
        route.update(timers)
    return config


def routes_to_slack(folder, slack_url, **timers):
    """The shipped config, with the edit that its comments ask for."""
    (folder / "slack-url").write_text(f"{slack_url}\n")
    text = (ROOT / "dashboards/alertmanager/alertmanager.yaml").read_text()
    text = text.replace("# slack_configs", "slack_configs")
    config = yaml.safe_load(text.replace("/etc/alertmanager", str(folder)))
    for route in config["route"]["routes"]:
        route.update(timers)
    return config


def paged(webhook):
    return [n for n in webhook.notifications if (n["receiver"], n["status"]) == ("pager", "firing")]


def send(manager, *alerts):
    body = [{"labels": labels} for labels in alerts]
    HTTP.post(f"{manager.url}/api/v2/alerts", json=body).raise_for_status()


def active_in(manager):
    found = [a["labels"] for a in manager.alerts() if a["status"]["state"] == "active"]
    return sorted(found, key=lambda labels: sorted(labels.items()))
