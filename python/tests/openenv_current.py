"""What only the release that the extra `openenv` requires gets right.

It cannot be installed beside `verifiers`, so this file runs only when it is named.
"""

import os
import signal

import pytest
from openenv import GenericEnvClient

import cartproof
from cartproof.server import load_key
from support import SCROLL


def test_no_reply_is_one_behind_after_a_timeout():
    with (
        cartproof.Server(sim=2) as server,
        cartproof.Client(server.url) as client,
        GenericEnvClient(base_url=client.openenv_url(), message_timeout_s=5).sync() as env,
    ):
        env.reset(family="VU-CHECKOUT")
        server.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, server.process.pid, os.WSTOPPED)
        try:
            with pytest.raises(TimeoutError):
                env.step(SCROLL)
        finally:
            server.process.send_signal(signal.SIGCONT)
        assert env.reset(task_id="t1-eval-0000").metadata.get("task_id") == "t1-eval-0000"


def test_the_key_may_be_a_header(server):
    headers = {"Authorization": f"Bearer {load_key()}"}
    with GenericEnvClient(base_url=server.url, headers=headers).sync() as env:
        assert not env.reset().done
