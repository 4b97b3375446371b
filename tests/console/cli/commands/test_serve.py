import asyncio
import json
import os
import signal
from pathlib import Path

import aiohttp
import pytest
from yarl import URL

from tests.console.cli.program import Program
from tests.stores import SampleStore


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return SampleStore(tmp_path_factory.mktemp("serve") / "it's a $store", {"plan": "One.\n"})


@pytest.fixture(scope="module")
def url(sample):
    with Program(sample.root).start("serve", "--port", "0", "--json") as process:
        try:
            yield URL(json.loads(process.stdout.readline())["url"])
        finally:
            process.terminate()
        assert (process.communicate(timeout=30), process.returncode) == ((b"", b""), 0)


@pytest.fixture
async def browser():
    async with aiohttp.ClientSession() as session:
        yield session


def login(sample, name):
    sample.store.actors.add(name, "reviewer")
    return URL(Program(sample.root).json("actor", "login", name)["url"])


@pytest.mark.slow
async def test_a_login_decides_under_its_name_until_it_is_revoked(sample, url, browser):
    own = login(sample, "lead")
    assert (own.host, own.origin()) == ("127.0.0.1", url.origin())
    order = sample.agent.rewrite("plan", "Seventeen.\n")
    opened = browser.ws_connect(own / "ws", origin=str(url.origin()))
    async with asyncio.timeout(60), opened as tab:
        for nonsense in ("", "{}", '["stdin", 1]', '["resize", {"width": null, "height": 1e999}]'):
            await tab.send_str(nonsense)
        screen = b""
        while b"Seventeen" not in screen:
            screen += await tab.receive_bytes()
        # The console ignores a key that comes too soon for the order to have been read.
        while sample.state(order) == "pending":
            await tab.send_json(["stdin", "a"])
            await asyncio.sleep(0.3)
        await asyncio.sleep(1)
        Program(sample.root).json("actor", "revoke", "lead")
        await tab.send_json(["stdin", "u"])
        async for _ in tab:
            pass
    assert (sample.state(order), sample.reviewer.get(order.id).decision.by) == ("executed", "lead")
    async with browser.get(own) as response:
        assert response.status == 403


async def test_an_agents_token_opens_nothing(sample, url, browser):
    async with browser.get(url.with_path(f"/{sample.store.tokens.issue('bot')}/")) as response:
        assert response.status == 403


async def test_behind_a_proxy_only_logins_from_its_page_get_in(tmp_path, browser):
    sample = SampleStore(tmp_path / "team", {})
    (sample.root / ".signoff/settings.toml").write_text('serve.url = "https://Desk.test:8443/a/"')
    own = login(sample, "lead")
    assert str(own).startswith("https://desk.test:8443/a/login_")
    with Program(sample.root).start("serve", "--port", "0", "--json") as process:
        try:
            url = URL(json.loads(process.stdout.readline())["url"])
            assert url.path == "/"
            for host, origin, status in (
                ("desk.test:8443", "https://desk.test:8443", 200),
                ("desk.test", "https://desk.test:8443", 200),
                ("127.0.0.1:8000", "https://desk.test:8443", 200),
                ("desk.test:8443", "http://desk.test:8443", 403),
                ("desk.test", "https://desk.test", 403),
                ("other.test", "https://desk.test:8443", 403),
            ):
                headers = {"Host": host, "Origin": origin}
                async with browser.get(url / own.parts[2], headers=headers) as response:
                    assert response.status == status, headers
        finally:
            process.terminate()


@pytest.mark.parametrize("address", ["http://desk.test", "desk.test", "https://desk.test/?a"])
def test_a_bad_address_in_the_settings_ends_no_login(tmp_path, address):
    sample = SampleStore(tmp_path / "team", {})
    token = sample.store.tokens.login("reviewer")
    (sample.root / ".signoff/settings.toml").write_text(f'serve.url = "{address}"')
    Program(sample.root).refused("settings_invalid", "actor", "login", "reviewer")
    assert sample.store.tokens.person_of(token) == "reviewer"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "example.com:8000", "Origin": "http://example.com:8000"},
        {"Host": "localhost.example.com"},
    ],
)
async def test_a_foreign_origin_or_host_gets_no_websocket(url, browser, headers):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await browser.ws_connect(url / "ws", headers=headers)


@pytest.mark.parametrize("path", ["/", "/ws", f"/{'a' * 32}/ws"])
async def test_without_the_key_nothing_is_served(url, browser, path):
    async with browser.get(url.with_path(path)) as response:
        assert response.status == 403
        assert url.path not in await response.text()


async def test_through_a_tunnel_the_page_is_served(url, browser):
    async with browser.get(url, headers={"Host": "localhost:9000"}) as response:
        assert response.status == 200
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux")
async def test_stopping_waits_for_the_consoles_of_open_tabs(sample, browser):
    with Program(sample.root).start("serve", "--port", "0", "--json") as process:
        url = URL(json.loads(process.stdout.readline())["url"])
        async with asyncio.timeout(60), browser.ws_connect(url / "ws") as tab:
            await tab.receive()
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            [console] = map(int, children.read_text().split())
            # It stands for a console that takes longer to quit than the server's grace.
            os.kill(console, signal.SIGSTOP)
            process.terminate()
            await asyncio.sleep(3)
            os.kill(console, signal.SIGCONT)
            # Reading on answers the server's closing of the socket, as a browser would.
            async for _ in tab:
                pass
            assert await asyncio.to_thread(process.communicate) == (b"", b"")
    assert process.returncode == 0
    assert not Path(f"/proc/{console}").exists()
