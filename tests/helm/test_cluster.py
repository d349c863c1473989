"""The chart against a real API server, which admits objects but runs none."""

import json
from pathlib import Path

import pytest

from tests.helm.chart import CHART, REPLICATED, VALUES, pod_of, render

KINDS = "deploy,svc,cm,sa,pvc,pdb,ingress,networkpolicy,servicemonitor,prometheusrule"


class Namespace:
    """It enforces Pod Security `restricted`, and any warning is an error."""

    def __init__(self, kubernetes, name):
        self._kubernetes, self._name = kubernetes, name
        levels = {
            f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")
        }
        self.apply({"apiVersion": "v1", "kind": "Namespace"} | named(name, labels=levels))

    def kubectl(self, *args, **options):
        return self._kubernetes.kubectl("-n", self._name, "--warnings-as-errors", *args, **options)

    def apply(self, document, *args, **options):
        return self.kubectl("apply", *args, "-f", "-", input=json.dumps(document), **options)

    def try_out(self, *objects, **options):
        items = [each | {"metadata": each["metadata"] | {"namespace": None}} for each in objects]
        document = {"apiVersion": "v1", "kind": "List", "items": items}
        return self.apply(document, "--dry-run=server", "--validate=strict", **options)

    def helm(self, verb, values=None):
        chart = [] if values is None else [CHART, "--reset-values", "--install", "-f", "-"]
        arguments = ["-n", self._name, verb, "evalmon", *chart]
        done = self._kubernetes.helm(*arguments, input=json.dumps(values))
        assert done.stderr == ""  # where Helm prints the server's warnings
        return done.stdout

    def objects(self):
        found = self.kubectl(
            "get", KINDS, "-A", "-l", "app.kubernetes.io/name=evalmon", "-o", "json"
        )
        items = [
            each
            for each in json.loads(found.stdout)["items"]
            if each["metadata"]["annotations"]["meta.helm.sh/release-namespace"] == self._name
        ]
        return {f"{each['kind']}/{each['metadata']['name']}": each for each in items}


def named(name, **more):
    return {"metadata": {"name": name, **more}}


@pytest.fixture(scope="module")
def cluster(kubernetes):
    kubernetes.kubectl("apply", "-f", Path(__file__).with_name("operator_crds.yaml"))
    kubernetes.kubectl("wait", "--for=condition=Established", "crd", "--all")
    return kubernetes


@pytest.mark.parametrize("name", VALUES)
def test_install_upgrade_and_uninstall(cluster, name):
    namespace, values = Namespace(cluster, name), VALUES[name]
    rendered = render(values)
    test_pod = rendered.pop("Pod/evalmon-test")
    # As `kubectl apply` and Argo CD do it, which has a lower limit on size than Helm.
    namespace.try_out(*rendered.values())

    assert "rollout status deployment/evalmon" in namespace.helm("upgrade", values)
    before = namespace.objects()
    assert before.keys() == rendered.keys()
    # Pod Security is enforced only on pods, and here nothing makes them from the Deployment.
    namespace.try_out(test_pod, test_pod | named("daemon") | {"spec": pod_of(before)["spec"]})

    namespace.helm("upgrade", values | {"config": {"budget": {"probes_usd_per_day": 1}}})
    after = namespace.objects()
    assert "probes_usd_per_day: 1\n" in after["ConfigMap/evalmon"]["data"]["evalmon.yaml"]
    assert pod_of(after) == pod_of(before)  # the daemon reloads; it need not restart

    namespace.helm("uninstall")
    assert list(namespace.objects()) == ([] if values else ["PersistentVolumeClaim/evalmon"])


def test_the_volume_outlasts_a_move_to_replicas_and_a_reinstall(cluster):
    def volume():
        found = namespace.objects()["PersistentVolumeClaim/evalmon"]["metadata"]
        return found["uid"], found.get("deletionTimestamp")

    namespace = Namespace(cluster, "moving")
    namespace.helm("upgrade", {})
    first = volume()
    namespace.helm("upgrade", REPLICATED)
    namespace.helm("upgrade", {})
    namespace.helm("uninstall")
    namespace.helm("upgrade", {})
    assert volume() == first


def test_these_checks_would_notice_a_pod_that_is_not_restricted(cluster):
    deployment = render({"podSecurityContext": {"runAsUser": 0}})["Deployment/evalmon"]
    refused = Namespace(cluster, "root").try_out(deployment, check=False)
    assert refused.returncode
    assert "runAsUser=0" in refused.stderr
