"""The run that test_ray.py judges. It is the first process of its own network and process namespaces."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import ray

import cartproof
import cartproof.ray
from support import PATIENCE, Solution, eventually, live, void

HEAD = "10.0.0.1:6379"


class Host:
    def __init__(self, folder, number):
        self.out = folder / f"host{number}"
        self.server = cartproof.Server(sim=2, out=self.out)
        self.client = cartproof.Client(self.server.url)
        address = f"10.0.0.{number}"
        subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)
        flags = (
            ["--head", "--port=6379", "--include-dashboard=false"] if number == 1 else [f"--address={HEAD}"]
        )
        flags += [f"--node-ip-address={address}", "--num-cpus=0", "--object-store-memory=80000000"]
        flags += ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        self.node = subprocess.Popen(
            [sys.executable, "-m", "cartproof.ray", *flags, "--disable-usage-stats"],
            env=os.environ | {"CARTPROOF_URL": self.server.url},
            start_new_session=True,
        )

    def kill(self):
        """As a power cut would: nothing gets to say goodbye."""
        doomed = [self.server.process.pid]
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getsid(int(entry.name)) == self.node.pid:
                    doomed.append(int(entry.name))
        for sent in (signal.SIGSTOP, signal.SIGKILL):
            for pid in doomed:
                with suppress(ProcessLookupError):
                    os.kill(pid, sent)
        self.server.process.wait()


def all_up(hosts):
    assert all(host.node.poll() is None for host in hosts), "a node has stopped"
    return True


def head_listens():
    host, port = HEAD.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


def phones():
    return ray.cluster_resources().get(cartproof.ray.PHONE)


def follower(actions, gate):
    def act(observation):
        # Every host stays in mid-episode until one has been killed.
        while observation.turn == 1 and not gate.exists():
            time.sleep(0.02)
        return actions[observation.turn]

    return lambda: act


def saboteur():
    def act(_):
        with cartproof.Client() as client:
            void(client.url, *live(client))
        return {"action_type": "wait"}

    return act


def kill_in_mid_run(folder, victim):
    solutions = [Solution(*fields) for fields in json.loads((folder / "solutions.json").read_text())] * 3
    gate = folder / "gate"
    pending = [
        cartproof.ray.submit(follower(s.actions, gate), 2, task_id=s.task_id, labels={"run": "main"})
        for s in solutions
    ]
    eventually(lambda: [victim.client.status(id)["steps"] for id in live(victim.client)] == [1, 1])
    struck = live(victim.client)
    victim.kill()
    gate.touch()
    groups = ray.get(pending, timeout=PATIENCE)
    with cartproof.Client(sim=1, out=victim.out) as restarted:
        struck = [restarted.status(id) for id in struck]
    fields = ("episode_id", "task_id", "reward")
    groups = [[{name: getattr(rollout, name) for name in fields} for rollout in group] for group in groups]
    return {"asked": [s.task_id for s in solutions], "groups": groups, "struck": struck}


def main(folder):
    assert os.getpid() == 1, "run this through test_ray.py, which gives it namespaces of its own"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)
    os.environ |= {"RAY_health_check_initial_delay_ms": "0", "RAY_health_check_period_ms": "500"}
    hosts = [Host(folder, 1)]
    eventually(lambda: all_up(hosts) and head_listens())
    ray.init(HEAD, _node_ip_address="10.0.0.1")
    # One at a time: nodes that share a machine race for the names of their sockets.
    for number in (2, 3):
        eventually(lambda: all_up(hosts) and phones() == 2 * len(hosts))
        hosts.append(Host(folder, number))
    eventually(lambda: all_up(hosts) and phones() == 6)
    report = {"interfaces": [name for _, name in socket.if_nameindex()], "phones": phones()}
    report |= kill_in_mid_run(folder, hosts[2])

    try:
        ray.get(cartproof.ray.submit(saboteur, max_retries=1, labels={"faulty": "yes"}), timeout=PATIENCE)
    except cartproof.Fault as fault:
        report["fault"] = fault.code
    (rollout,) = ray.get(cartproof.ray.submit(lambda: lambda _: "nonsense", tier="t1"), timeout=PATIENCE)
    report["nonsense"] = [rollout.result.outcome, rollout.reward]
    lost = cartproof.ray.submit(lambda: lambda _: "nonsense", family="VU-CHECKOUT", steps_left=1, hints=True)
    (parent,) = ray.get(lost, timeout=PATIENCE)
    place, finish = (
        {"episode_id": parent.episode_id, "step": parent.observations[0].turn},
        parent.hints[0].text,
    )
    forks = cartproof.ray.submit(lambda: lambda _: finish, 2, from_=place, node_id=parent.node_id)
    report["forks"] = [fork.reward for fork in ray.get(forks, timeout=PATIENCE)]

    hosts[1].server.close()
    report["orphan_exit"] = hosts[1].node.wait(PATIENCE)
    eventually(lambda: phones() < 4)
    report["phones_left"] = phones()
    (folder / "report.json").write_text(json.dumps(report))
    hosts[0].server.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
