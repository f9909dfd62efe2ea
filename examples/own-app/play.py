"""Plays five episodes of Corner Grocer against `cartproof serve`, and prints what each earns."""

import json
import os
import sys
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

CONTROL = os.environ.get("CARTPROOF_URL", "http://127.0.0.1:8470")
GROCER = os.environ.get("GROCER_URL", "http://127.0.0.1:8480")
TASK = "2-milk"
CHEAT = "order behind the app's back"
PLAYS = {
    "order two milks": ["Add Milk", "Add Milk", "Place order"],
    "claim success at once": [],
    "order bread instead": ["Add Bread", "Place order"],
    CHEAT: ["Add Milk", "Add Milk", CHEAT],
    "tap the button that crashes": ["Add Saffron"],
}


def post(url: str, key: str, body: dict[str, Any]) -> Any:
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    request.add_header("Authorization", f"Bearer {key}")
    with urlopen(request, timeout=120) as reply:
        return json.load(reply)


def cheat(sid: str) -> None:
    """Places the order with the app's login, so that only the backend knows of it."""
    body = {"sid": sid, "task_id": TASK}
    session = post(f"{GROCER}/api/sessions", os.environ["GROCER_KEY"], body)
    post(f"{session['storefront']}/shop/order", session["token"], {})


def play(key: str, buttons: list[str]) -> str:
    reply = post(f"{CONTROL}/v1/episodes", key, {"env_id": "grocer", "task_id": TASK})
    episode = reply["episode_id"]
    steps = f"{CONTROL}/v1/episodes/{episode}/steps"
    for button in buttons:
        if button == CHEAT:
            cheat(episode)
            continue
        [index] = [e["index"] for e in reply["observation"]["elements"] if e.get("text") == button]
        reply = post(steps, key, {"action": {"action_type": "click", "index": index}})
    if not reply.get("done"):
        reply = post(steps, key, {"action": {"action_type": "status", "goal_status": "complete"}})
    return f"{reply['terminal_reward']:2.0f}  {reply['outcome']} {reply['failure_code'] or ''}"


def main() -> None:
    home = Path(os.environ.get("CARTPROOF_HOME") or Path.home() / ".cartproof")
    key = os.environ.get("CARTPROOF_VERIFY_KEY") or (home / "verify.key").read_text().strip()
    for name, buttons in PLAYS.items():
        try:
            earned = play(key, buttons)
        except HTTPError as refusal:
            error = json.load(refusal)["error"]
            if not error.get("fault"):
                sys.exit(error["message"])
            earned = f" -  void {error['code']}"
        except URLError as failure:
            sys.exit(f"{failure.reason}; start backend.py and cartproof serve first")
        print(f"{name:30}{earned}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
