"""The first run on machines whose pip settings, proxy or certificates get in its way."""

import http.server
import json
import socket
import ssl
import threading

import pytest

from evals.rig.home import Home
from tests.test_install import bare  # noqa: F401
from tests.world import LAUNCHER

pytestmark = pytest.mark.usefixtures("bare")


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


@pytest.fixture
def self_signed_port(tmp_path):
    pem = tmp_path / "index.pem"
    options = ("-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1")
    Home(tmp_path / "maker").must("openssl", "req", "-x509", *options, "-keyout", pem, "-out", pem)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def refusal(home, index_port, **variables):
    for name in ("PIP_NO_INDEX", "PIP_FIND_LINKS", "UV_OFFLINE"):
        del home.environment[name]
    url = f"https://127.0.0.1:{index_port}/simple"
    index = {"PIP_INDEX_URL": url, "UV_DEFAULT_INDEX": url, "PIP_CONFIG_FILE": "/dev/null"}
    done = home.run(LAUNCHER, "plan", "--json", **index, **variables)
    assert done.returncode == 1
    assert "No matching distribution" not in done.stdout
    return json.loads(done.stdout)


def test_a_dead_proxy_is_named(home, closed_port):
    said = refusal(home, closed_port, HTTPS_PROXY=f"http://me:hunter2@127.0.0.1:{closed_port}")
    assert "the proxy cannot be used" in said["error"]
    assert "HTTPS_PROXY" in said["hint"]
    assert "hunter2" not in str(said)


def test_an_untrusted_certificate_is_named(home, self_signed_port):
    said = refusal(home, self_signed_port)
    assert "certificate of the package index is not trusted" in said["error"]
    assert "PIP_CERT" in said["hint"]


def test_an_index_that_is_down_is_named(home, closed_port):
    said = refusal(home, closed_port)
    assert "cannot be reached" in said["error"]
    assert "Connection refused" in said["error"]


@pytest.mark.parametrize("variable", ["PIP_PREFIX", "PIP_ROOT", "PIP_TARGET"])
def test_a_place_for_other_packages_is_ignored(home, variable):
    done = home.run(LAUNCHER, "demo", **{variable: str(home.path / "elsewhere")})
    assert done.returncode == 0, done.stderr
    assert not (home.path / "elsewhere").exists()


def test_a_prefix_in_pips_settings_is_ignored(home, world):
    world.write(home.path / ".config/pip/pip.conf", f"[install]\nprefix = {home.path}/elsewhere\n")
    assert "✅" in home.must(LAUNCHER, "demo")


def test_an_install_that_went_elsewhere_is_not_taken_for_done(home, world):
    settings = f"[install]\nroot = {home.path}/elsewhere\n"
    path = world.write(home.path / ".config/pip/pip.conf", settings)
    assert "put them elsewhere" in home.run(LAUNCHER, "demo").stderr
    path.unlink()
    assert "✅" in home.must(LAUNCHER, "demo")
