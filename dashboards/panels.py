"""The kinds of panel that the dashboards are made of, and the frame around them."""

import json
from typing import NamedTuple, TypeVar

from grafana_foundation_sdk.builders import (
    common,
    dashboard,
    prometheus,
    stat,
    statetimeline,
    timeseries,
)
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as models

from dashboards.promql import ABOUT, labels, own_service, select
from monitor.export import catalogue as metrics

Panel = timeseries.Panel | stat.Panel | statetimeline.Panel
_P = TypeVar("_P", bound=Panel)

SCOPE = 'namespace=~"$namespace", job=~"$job"'

_DATASOURCE = options.DataSourceRef("prometheus", "${datasource}")
_BRIDGED_MS = 5 * 60 * 1000  # a restart or a failover does not break a line


class Board(NamedTuple):
    name: str
    title: str
    rows: dict[str, list[Panel]]

    def as_json(self) -> str:
        board = (
            dashboard.Dashboard(f"evalmon / {self.title}")
            .uid(f"evalmon-{self.name}")
            .tags(["evalmon"])
            .time("now-24h", "now")
            .refresh("1m")
            .tooltip(models.DashboardCursorSync.CROSSHAIR)
            .annotation(_changes())
            .annotation(_incidents())
            .link(_other_boards())
            .link(_link("Open evalmon", "/").type(models.DashboardLinkType.LINK))
            .link(_link("Incidents", "/incidents").type(models.DashboardLinkType.LINK))
        )
        _add_variables(board)
        number = 0
        for title, panels in self.rows.items():
            board.with_row(dashboard.Row(title).id(number := number + 1))
            for panel in panels:
                board.with_panel(panel.id(number := number + 1))
        built = board.build()
        # The SDK gives every variable these fields of interval variables, which the schema lacks.
        for variable in built.templating.list_val or ():
            variable.auto = variable.auto_min = variable.auto_count = None
        return json.dumps(built, cls=JSONEncoder, indent=1) + "\n"


def graph(title: str, about: str, unit: str, queries: dict[str, str]) -> timeseries.Panel:
    """`queries` are by legend. The legend's last word picks the line's style."""
    panel = (
        _filled(timeseries.Panel(), title, about, queries)
        .unit(unit)
        .height(8)
        .span(12)
        .span_nulls(_BRIDGED_MS)
        .legend(common.VizLegendOptions().show_legend(True))
        .tooltip(common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI))
    )
    for words, style in _LINE_STYLES.items():
        if any(legend.split()[-1] in words for legend in queries):
            panel.override_by_regexp(f"/(^|.* )({'|'.join(words)})$/", _properties(style))
    return panel


_LINE_STYLES: dict[tuple[str, ...], dict[str, object]] = {
    ("threshold", "objective", "cap"): {
        "color": {"mode": "fixed", "fixedColor": "red"},
        "custom.lineStyle": {"fill": "dash", "dash": [10, 10]},
    },
    ("baseline",): {"custom.lineStyle": {"fill": "dash", "dash": [4, 6]}},
    ("lower", "upper"): {"custom.lineStyle": {"fill": "dot", "dash": [0, 6]}},
}


def banded(panel: timeseries.Panel) -> timeseries.Panel:
    """Grafana fills only between series that it knows by name, so each service gets a panel."""
    blue = {"color": {"mode": "fixed", "fixedColor": "blue"}}
    fill = {"custom.fillBelowTo": "lower", "custom.fillOpacity": 20}
    return (
        panel.repeat("service")
        .repeat_direction("h")
        .max_per_row(3)
        .span(24)
        .override_by_regexp("/^(value|lower|upper)$/", _properties(blue))
        .override_by_name("upper", _properties(fill))
    )


def tiles(title: str, about: str, unit: str, legend: str, expr: str) -> stat.Panel:
    return (
        _filled(stat.Panel(), title, about, {legend: expr}, is_instant=True)
        .unit(unit)
        .height(5)
        .span(8)
        .graph_mode(options.BigValueGraphMode.NONE)
        .text_mode(options.BigValueTextMode.VALUE_AND_NAME)
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .thresholds(steps("text"))
    )


def timeline(title: str, about: str, legend: str, expr: str) -> statetimeline.Panel:
    return _filled(statetimeline.Panel(), title, about, {legend: expr}).height(9).span(24)


def steps(lowest: str, *higher: tuple[float, str]) -> dashboard.ThresholdsConfig:
    every = [models.Threshold(None, lowest), *(models.Threshold(*step) for step in higher)]
    return dashboard.ThresholdsConfig().mode(models.ThresholdsMode.ABSOLUTE).steps(every)


def named(panel: _P, names: dict[int, tuple[str, str]]) -> _P:
    """Shows each of these values as a word, in a colour."""
    results = {str(n): models.ValueMappingResult(*name) for n, name in names.items()}
    panel.mappings([models.ValueMap(results)])
    return panel


def linked(panel: _P, title: str, page: str, *names: str) -> _P:
    """A click on a series opens this page of evalmon's, with those of its labels."""
    query = "&".join(f"{name}=${{__field.labels.{name}:percentencode}}" for name in names)
    panel.data_links([_link(title, f"/{page}?{query}")])
    return panel


def with_evidence(panel: _P) -> _P:
    return linked(panel, "Evidence", "signal", "signal", *ABOUT)


def with_service(panel: _P) -> _P:
    return linked(panel, "Open the service", "service", "service", "environment")


def _filled(
    panel: _P, title: str, about: str, queries: dict[str, str], is_instant: bool = False
) -> _P:
    panel.title(title).description(about).datasource(_DATASOURCE)
    panel.interval("30s").max_data_points(720)
    for index, (legend, expr) in enumerate(queries.items()):
        query = prometheus.Dataquery().ref_id(chr(ord("A") + index)).datasource(_DATASOURCE)
        query.expr(expr).legend_format(legend)
        panel.with_target(query.instant() if is_instant else query.range())
    return panel


def _properties(
    values: dict[str, object] | dict[str, dict[str, str]],
) -> list[models.DynamicConfigValue]:
    return [models.DynamicConfigValue(*pair) for pair in values.items()]


def _link(title: str, path: str) -> dashboard.DashboardLink:
    return dashboard.DashboardLink(title).url("${evalmon:raw}" + path).target_blank(True)


def _other_boards() -> dashboard.DashboardLink:
    link = dashboard.DashboardLink("Dashboards").type(models.DashboardLinkType.DASHBOARDS)
    return link.tags(["evalmon"]).include_vars(True).keep_time(True)


def _changes() -> dashboard.AnnotationQuery:
    return (
        dashboard.AnnotationQuery()
        .name("Changes")
        .datasource(_DATASOURCE)
        .enable(True)
        .icon_color("purple")
        .expr(f"max by (kind, source, to) ({select(metrics.CHANGED_AT, SCOPE)}) * 1000")
        .use_value_for_time(True)
        .title_format("{{kind}} changed")
        .text_format("{{source}}: now {{to}}")
    )


def _incidents() -> dashboard.AnnotationQuery:
    starts = select(metrics.INCIDENT_START, SCOPE)
    return (
        dashboard.AnnotationQuery()
        .name("Incidents")
        .datasource(_DATASOURCE)
        .enable(True)
        .icon_color("red")
        .expr(
            own_service(f"min by ({labels('incident', 'signal', *ABOUT)}) ({starts})") + " * 1000"
        )
        .use_value_for_time(True)
        .title_format("Incident {{incident}}")
        .text_format("{{signal}} {{service}}{{target}} {{environment}}")
    )


def _add_variables(board: dashboard.Dashboard) -> None:
    board.with_variable(
        dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus")
    )
    sources = {
        "namespace": select(metrics.BUILD_INFO),
        "job": select(metrics.BUILD_INFO, 'namespace=~"$namespace"'),
        "service": select(metrics.SIGNAL_BREACHED, SCOPE, 'signal="traffic"'),
        "environment": select(metrics.TRAFFIC_CALLS, SCOPE, 'service=~"$service"'),
        "target": select(metrics.ROUNDS, SCOPE),
        "model": select(metrics.TRAFFIC_CALLS, SCOPE),
    }
    for label, series in sources.items():
        board.with_variable(
            _values(label, series, label)
            .label(label.capitalize())
            .multi(True)
            .include_all(True)
            .all_value(".*")  # which also matches where the label is absent
            .current(models.VariableOption(True, "All", "$__all"))
        )
    board.with_variable(
        dashboard.CustomVariable("window")
        .label("Window")
        .description("What rates and quantiles are taken over. Hourly probes need 2h or more.")
        .values("10m,30m,2h,6h,1d")
        .current(models.VariableOption(True, "2h", "2h"))
    )
    address = _values("evalmon", select(metrics.BUILD_INFO, SCOPE), "url")
    board.with_variable(address.hide(models.VariableHide.HIDE_VARIABLE))


def _values(name: str, series: str, label: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(name)
        .datasource(_DATASOURCE)
        .query(f"label_values({series}, {label})")
        .refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(models.VariableSort.ALPHABETICAL_ASC)
    )
