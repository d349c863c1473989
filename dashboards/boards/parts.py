"""The queries and panels that several dashboards share."""

from dashboards.panels import SCOPE, Panel, graph, named, tiles, with_evidence
from dashboards.promql import ABOUT, increase, labels, own_service, select
from monitor.core.metrics import Metric
from monitor.export import catalogue as m

TARGETS = f'{SCOPE}, target=~"$target"'
SERVICES = f'{SCOPE}, service=~"$service", environment=~"$environment"'
MODELS = f'{SERVICES}, model=~"$model"'
# A series that is not about a service may still carry the Kubernetes Service's name.
OF_PROBES = f'{TARGETS}, target!=""'
OF_TRAFFIC = f'{SERVICES}, target="", kind=""'
OF_JUDGE = f'{SCOPE}, kind!=""'

SERVICE, BY_SERVICE = "{{service}} {{environment}}", "service, environment"
WHO = (
    "{{service}}{{target}} {{environment}} {{suite}} "
    "{{task_class}}{{model}}{{tool}}{{feedback}}{{kind}}"
)
SHARE, USD = "percentunit", "currencyUSD"
YES = {0: ("no", "red"), 1: ("yes", "green")}


def count(metric: Metric, by: str, *matchers: str, over: str = "$window") -> str:
    return increase(select(metric, *matchers), over, by)


def share(metric: Metric, by: str, part: str, *whole: str) -> str:
    return f"{count(metric, by, *whole, part)}\n/ ({count(metric, by, *whole)} > 0)"


def gauge(metric: Metric, by: str, scope: str = SCOPE) -> str:
    return f"max by ({by}) ({select(metric, scope)})"


def signal(metric: Metric, names: str, *scopes: str) -> str:
    series = " or ".join(select(metric, f'signal=~"{names}"', scope) for scope in scopes)
    return own_service(f"max by ({labels('signal', *ABOUT)}) ({series})")


def watched(
    title: str, about: str, unit: str, names: str, *scopes: str, has_baseline: bool = True
) -> Panel:
    """Signals as the daemon tests them."""
    lines = {"": m.SIGNAL_VALUE, " baseline": m.SIGNAL_BASELINE, " threshold": m.SIGNAL_THRESHOLD}
    if not has_baseline:
        del lines[" baseline"]
    queries = {
        f"{{{{signal}}}} {WHO}{word}": signal(metric, names, *scopes)
        for word, metric in lines.items()
    }
    return with_evidence(graph(title, about, unit, queries))


def rates(title: str, about: str, names: str, scope: str) -> Panel:
    lines = {
        "": m.SIGNAL_VALUE,
        " lower": m.SIGNAL_LOWER,
        " upper": m.SIGNAL_UPPER,
        " threshold": m.SIGNAL_THRESHOLD,
    }
    queries = {
        f"{{{{signal}}}} {WHO}{word}": signal(metric, names, scope)
        for word, metric in lines.items()
    }
    about += " Dotted lines are the 95% interval."
    return with_evidence(graph(title, about, SHARE, queries))


def is_led() -> Panel:
    leaders = f"max({select(m.LEADER, SCOPE)}) or vector(0)"
    about = "Whether a leader is being scraped. If not, nothing else here is current."
    return named(tiles("evalmon is watching", about, "none", "leader", leaders), YES)
