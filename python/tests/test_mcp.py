"""Episodes played over MCP by the official client, which has a token and no key."""

import asyncio
import base64
import io
from contextlib import asynccontextmanager

import httpx2
import jsonschema
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

import cartproof
from support import PATIENCE


@asynccontextmanager
async def connect(access, **options):
    async with (
        httpx2.AsyncClient(headers=access.headers, timeout=PATIENCE) as http,
        Client(streamable_http_client(access.url, http_client=http), **options) as phone,
    ):
        yield phone


# "legacy" opens with the handshake of the protocol's revisions before 2026.
@pytest.mark.parametrize(("kind", "protocol"), [("VU-SEARCH-ADD", "auto"), ("t1", "legacy")])
def test_an_episode_is_played_to_its_reward(client, solutions, kind, protocol):
    solution = solutions[kind][0]

    async def play(access):
        async with connect(access, mode=protocol) as phone:
            schemas = {tool.name: tool.input_schema for tool in (await phone.list_tools()).tools}
            results = [await phone.call_tool("look")]
            for action in filter(None, solution.actions):
                arguments = dict(action)
                tool = arguments.pop("action_type")
                jsonschema.validate(arguments, schemas[tool] | {"additionalProperties": False})
                results.append(await phone.call_tool(tool, arguments))
            return [*results, await phone.call_tool("navigate_home")]

    with client.reset(task_id=solution.task_id, mode="both", screenshot_max_side=400) as episode:
        results = asyncio.run(play(episode.mcp()))
        episode.refresh()
        assert episode.reward("hybrid") == 1

    text, picture = results[0].content
    assert solution.instruction in text.text
    assert Image.open(io.BytesIO(base64.b64decode(picture.data))).height == 400
    assert results[-1] == results[-2]
    for result in results:
        assert not result.is_error
        assert solution.task_id not in result.model_dump_json()


def test_an_agent_that_stops_early_is_truncated(server):
    async def play():
        async with cartproof.AsyncClient(server.url) as client:
            episode = await client.reset(family="VU-CHECKOUT", max_turns=3)
            async with connect(await episode.mcp()) as phone:
                refused = await phone.call_tool("click", {"index": 9999})
            await episode.refresh()
            assert refused.is_error
            assert "9999" in episode.observation.message
            assert episode.observation.message in refused.content[0].text
            while not episode.done:
                await episode.step("")
            assert episode.result.truncated

    asyncio.run(play())


def test_a_void_episode_is_an_error_for_agent_and_trainer(client):
    async def play(access):
        async with connect(access) as phone:
            with pytest.raises(MCPError, match="RELEASED"):
                await phone.call_tool("wait")

    episode = client.reset(family="VU-CHECKOUT")
    access = episode.mcp()
    assert access.token not in repr(access)
    episode.release()
    asyncio.run(play(access))
    with pytest.raises(cartproof.Fault):
        episode.refresh()
    assert not episode.done
