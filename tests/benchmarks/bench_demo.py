"""How soon the demo shows results, and whether each incident's page shows what was planted.

Name incidents as arguments to play only those.
"""

import sys
import tempfile
import time

from monitor.demo.incidents import INCIDENTS
from tests.support.demo import demo_process, get, printed_links
from tests.support.waiting import free_port

TARGET_S = 5
LIVE_S = 6  # the daemon has by then counted and analysed some live calls


def started_in_time(folder):
    start = time.perf_counter()
    with demo_process(folder, "--port", free_port()) as demo:
        printed_links(demo)
        took_s = time.perf_counter() - start
    print(f"{'no incident':18}{took_s:5.1f} s  target {TARGET_S}{'  MISSED' * (took_s > TARGET_S)}")
    return took_s <= TARGET_S


def is_shown(folder, incident):
    start = time.perf_counter()
    with demo_process(folder, "--incident", incident.name, "--port", free_port()) as demo:
        _, *pages = printed_links(demo)
        print(f"{incident.name:18}{time.perf_counter() - start:5.1f} s", end="  ")
        if not pages:
            print("MISSED: no signal shows it")
            return False
        time.sleep(LIVE_S)
        get(pages[0])
        found = get(pages[0].replace("/signal", "/api/signal")).json()
    signal, causes = found["signal"], [(c["kind"], c["value"]) for c in found["causes"]]
    still_shows = signal["blind"] if incident.blinds else signal["state"] == "breached"
    holds = still_shows and incident.cause in (None, *causes[:1])
    print(signal["name"], signal["state"], *causes[:1], "MISSED" * (not holds), flush=True)
    return holds


def has_verdict(folder, name, verdict):
    with demo_process(folder, "--canary", name, "--port", free_port()) as demo:
        page = printed_links(demo)[-1]
        time.sleep(LIVE_S)
        get(page)
        found = get(page.replace("/canary", "/api/canary")).json()["verdict"]
    print(f"{name + ' canary':18}{found}{'  MISSED' * (found != verdict)}", flush=True)
    return found == verdict


def main():
    incidents = [INCIDENTS[name] for name in sys.argv[1:] or INCIDENTS]
    with tempfile.TemporaryDirectory() as folder:
        held = [started_in_time(folder), *(is_shown(folder, one) for one in incidents)]
        if not sys.argv[1:]:
            held += [has_verdict(folder, "good", "safe"), has_verdict(folder, "bad", "worse")]
    return not all(held)


if __name__ == "__main__":
    sys.exit(main())
