"""From a real judge's verdict, through the review queue, to its measured accuracy."""

import httpx
import pytest

from monitor.core.call import Content
from monitor.store import reviews
from monitor.web.app import create_web_app
from monitor.web.request import AppState

pytestmark = pytest.mark.anyio


async def test_a_verdict_of_real_llama_server_is_reviewed(rig, llama_server, monkeypatch):
    monkeypatch.setattr(reviews, "_DRAWN_SHARE", 1.0)
    judge = {"base_url": f"{llama_server}/v1", "model": "smol", "max_tokens": 200}
    rig.configure(
        judge | {"params": {"temperature": 0}}, prices={"smol": {"input": 1, "output": 1}}
    )
    rig.offer(1, Content("Say hello.", "Hello!"))
    await rig.work()
    (label,) = rig.outcomes("refusal")

    app = create_web_app(AppState(lambda: rig.config, rig.store, lambda: rig.now, None, str))
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(app), base_url="http://127.0.0.1", follow_redirects=True
    ) as client:
        asked = await client.get("/review")
        assert "Hello!" in asked.text, label
        assert "The judge said" not in asked.text
        shown = await client.post(
            "/review/answer", params=asked.url.params, data={"answer": "pass"}
        )
        agrees = label == "completed"
        assert f"You and the judge {'agree' if agrees else 'disagree'}" in shown.text
        (health,) = (await client.get("/api/review")).json()["judges"]
        assert health["judge"].startswith("smol@")
        assert (health["specificity"]["value"], health["passing_needed"]) == (agrees, 9)
        assert (
            "The judge said"
            not in (await client.post("/review/undo", params=shown.url.params)).text
        )
    assert len(rig.store.read_now(reviews.waiting)) == 1
