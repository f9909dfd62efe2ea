"""Corner Grocer's backend: a shop, and the five calls that cartproof needs of it.

It uses only the standard library, and keeps its sessions in memory.
"""

import argparse
import hmac
import json
import os
import random
import secrets
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

Json = dict[str, Any]

CENTS = {"apples": 249, "bread": 329, "cheese": 615, "milk": 119, "saffron": 1999}
TASKS = {f"{n}-{sku}": {sku: n} for n in (1, 2) for sku in CENTS if sku != "saffron"}
OLD_ORDERS = [{"number": 1, "cents": 1150}, {"number": 2, "cents": 487}]
FAMILY = "GROCER-ORDER"
MAX_BODY = 1 << 20


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        self.status = status
        self.body = {"error": {"code": code, "message": message}}


@dataclass
class Session:
    sid: str
    task_id: str
    token: str = field(default_factory=secrets.token_hex)
    basket: Counter[str] = field(default_factory=Counter)
    orders: list[Counter[str]] = field(default_factory=list)
    turns: dict[int, Json] = field(default_factory=dict)
    revision: int = 0

    def receipts(self) -> list[Json]:
        totals = (sum(CENTS[sku] * n for sku, n in order.items()) for order in self.orders)
        return [{"number": i, "cents": c} for i, c in enumerate(totals, len(OLD_ORDERS) + 1)]


def summary(task_id: str) -> Json:
    [(sku, n)] = TASKS[task_id].items()
    instruction = f"Place one order for exactly {n} x {sku}, and leave the basket empty."
    return {"task_id": task_id, "instruction": instruction, "family": FAMILY, "max_turns": 8}


def judge(session: Session) -> Json:
    """The task's verifier. It fails early only for what nothing can fix."""
    wanted = [TASKS[session.task_id]]
    claims = {turn["kind"] for turn in session.turns.values()} & {"complete", "infeasible"}
    if session.orders and session.orders != wanted:
        status, code = "FAIL", "WRONG_ORDER"
    elif not claims:
        status, code = "IN_PROGRESS", None
    elif claims == {"complete"} and session.orders and not session.basket:
        status, code = "PASS", None
    else:
        status, code = "FAIL", "TARGET_NOT_REACHED"
    check = {"name": "orders", "passed": session.orders == wanted}
    texts = {"expected": json.dumps(wanted), "actual": json.dumps(session.orders)}
    return {"verifier_id": FAMILY, "status": status, "failure_code": code, "checks": [check | texts]}


class Grocer:
    def __init__(self, key: str) -> None:
        self.key = key
        self.storefront_url = ""
        self.sessions: dict[str, Session] = {}
        self.logins: dict[str, Session] = {}

    def storefront(self, bearer: str, route: list[str], body: Json) -> Json:
        """The shop as its app knows it. cartproof never calls this."""
        if (session := self.logins.get(bearer)) is None:
            raise Refusal(401, "unauthorized", "no such login")
        page: Json = {"shopper": session.sid}
        match route:
            case ["POST", "shop", "add"] if body["sku"] in CENTS:
                session.basket[body["sku"]] += 1
            case ["POST", "shop", "empty"]:
                session.basket = Counter()
            case ["POST", "shop", "order"] if session.basket:
                session.orders.append(session.basket)
                session.basket, page["order"] = Counter(), session.receipts()[-1]
            case ["POST", "shop", "open" | "order"]:
                pass
            case _:
                raise Refusal(404, "not_found", "no such call")
        session.revision += 1
        products = [{"sku": sku, "name": sku.title(), "cents": c} for sku, c in CENTS.items()]
        return page | {"products": products, "basket": session.basket}

    def private(self, bearer: str, route: list[str], body: Json) -> Json:
        """The private API: all that a team adds for cartproof."""
        if not hmac.compare_digest(bearer.encode(), self.key.encode()):
            raise Refusal(401, "unauthorized", "send GROCER_KEY as the bearer token")
        match route:
            case ["GET", "api", "tasks"]:
                return self.list_tasks(body)
            case ["POST", "api", "sessions"]:
                return self.open_session(body["sid"], body["task_id"])
            case ["POST", "api", "sessions", sid, "turns"]:
                if self.session(sid).turns.setdefault(body["turn"], body) != body:
                    raise Refusal(409, "conflict", "that number belongs to another turn")
                return {}
            case ["GET", "api", "verify", sid]:
                return self.state(self.session(sid))
            case ["DELETE", "api", "sessions", sid]:
                session = self.session(sid)
                self.logins.pop(session.token, None)
                return {"evidence": {"orders": session.orders, "basket": session.basket}}
        raise Refusal(404, "not_found", "no such call")

    def list_tasks(self, query: Json) -> Json:
        if query.get("family", "all") not in ("all", FAMILY) or query.get("tier", "all") != "all":
            raise Refusal(400, "bad_selection", f"the only family is {FAMILY}")
        if query.get("split", "eval") != "eval":
            raise Refusal(400, "bad_selection", "the only split is eval")
        ids = list(TASKS)
        if seed := int(query.get("seed", 0)):
            random.Random(seed).shuffle(ids)
        first, n = int(query.get("offset", 0)), min(int(query.get("n", 20)), 1000)
        return {"tasks": [summary(ids[(first + i) % len(ids)]) for i in range(n)], "total": len(ids)}

    def open_session(self, sid: str, task_id: str) -> Json:
        if task_id not in TASKS:
            raise Refusal(404, "unknown_task", f"there is no task {task_id!r}")
        if sid not in self.sessions:
            self.sessions[sid] = Session(sid, task_id)
            self.logins[self.sessions[sid].token] = self.sessions[sid]
        if self.sessions[sid].task_id != task_id:
            raise Refusal(409, "conflict", "that sid belongs to another task")
        return {
            "token": self.sessions[sid].token,
            "storefront": self.storefront_url,
            "task": summary(task_id) | {"success_criteria_id": FAMILY},
            "versions": {"grocer": "1"},
        }

    def session(self, sid: str) -> Session:
        if sid not in self.sessions:
            raise Refusal(404, "unknown_session", f"there is no session {sid!r}")
        return self.sessions[sid]

    def state(self, session: Session) -> Json:
        mirror = {
            "shopper": [{"sid": session.sid}],
            "basket": [{"sku": sku, "quantity": n} for sku, n in session.basket.items()],
            "orders": OLD_ORDERS + session.receipts(),
        }
        return {"revision": session.revision, "verifiers": [judge(session)], "mirror": mirror}


def listen(port: int, answer: Callable[[str, list[str], Json], Json], lock: threading.Lock) -> str:
    """Serves JSON on loopback in a thread of its own, and returns its URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self) -> None:
            url = urlsplit(self.path)
            route = [self.command, *map(unquote, url.path.strip("/").split("/"))]
            bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
            try:
                if not 0 <= (length := int(self.headers.get("Content-Length", 0))) <= MAX_BODY:
                    self.close_connection = True
                    raise Refusal(413, "too_large", "the body is over 1 MiB")
                body = json.loads(self.rfile.read(length)) if length else dict(parse_qsl(url.query))
                with lock:
                    status, text = 200, json.dumps(answer(bearer, route, body))
            except Refusal as refusal:
                status, text = refusal.status, json.dumps(refusal.body)
            except (KeyError, TypeError, ValueError) as error:
                status, text = 400, json.dumps(Refusal(400, "bad_request", repr(error)).body)
            self.send_response_only(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST = do_DELETE = respond

    class Server(ThreadingHTTPServer):
        request_queue_size = 1024

    server = Server(("127.0.0.1", port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8480, help="of the private API; 0 for any")
    port = parser.parse_args().port
    if not (key := os.environ.get("GROCER_KEY")):
        parser.error("set GROCER_KEY to a secret, here and for cartproof")
    grocer, lock = Grocer(key), threading.Lock()
    # Phones get a tunnel to the storefront alone, so it has a listener of its own.
    grocer.storefront_url = listen(0, grocer.storefront, lock)
    try:
        print(json.dumps({"private": listen(port, grocer.private, lock)}), flush=True)
        threading.Event().wait()
    except OSError as error:
        parser.error(f"cannot listen on port {port} ({error.strerror}); give another --port")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
