import pytest

from promoter.text.secrets import masked
from tests.machines import Machines
from tests.review.test_advice import KEY, advice


@pytest.mark.parametrize(
    "text",
    [
        "cache key: invoice_totals_v3_2026_05",
        "cache_key = 'user:1234:profile:v2'",
        "S3 key: exports/2026/05/orders.csv",
        "partition key: orderTotals-2026-Q1",
        "postgresql://shop:shop@localhost",
        "Use `mysql://root:password@127.0.0.1:3306/shop`.",
        "amqp://guest:guest@rabbit:5672",
        "Cookie: session=$SESSION",
        "cookie: SameSite=Strict",
        "Cookie: the banner needs consent",
    ],
)
def test_a_harmless_value_stays(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("cache key: {}", "Zq8vTn31xWp0Lk7mRd2Y"),
        ("key: {}", "3f786850-e387-550f-dab8-36ed7e6dc881"),
        ("key: {}", "wxyz-1234-mnop-5678"),
        ("ENCRYPTION_KEY={}", "my_fake_words_2026"),
        ("postgresql://shop:{}@localhost", "fake0fake0"),
        ("postgresql://shop:{}@db.example.com", "shop"),
        ("postgresql://shop:{}@localhost.example.com", "shop"),
        ("Cookie: {}", "theme=dark; sid=fake0fake0"),
        ("curl -H 'cookie: {}' localhost", "a=fakefake"),
        ("curl --cookie '{}' localhost", "sid=fake0fake0"),
        ('{{"Set-Cookie": "{}; HttpOnly"}}', "sid=fake0fake0"),
        ("password={}\n(not a secret)", "fake0fake0"),
        ("password={} and the port (not a secret)", "fake0fake0"),
        ("password={} and token=fake1fake1 (not a secret)", "fake0fake0"),
    ],
)
def test_a_secret_is_masked(form, secret):
    assert masked(form.format(secret)) == form.format("[redacted]")
    assert masked(form.format("[redacted]")) == form.format("[redacted]")


@pytest.mark.parametrize(
    "line", ["`password=tulip42`{}", f"Example: {KEY}{{}}", "redis://a:tulip42@x.invalid/0{}"]
)
def test_a_wrong_finding_says_how_to_overrule_it(world, line):
    world.write("CLAUDE.md", line.format(""))
    assert "write (not a secret) right after it" in advice(world, "secret")[0]["fix"]
    for mark in (" (not a secret)", "  # (Not a secret)"):
        world.write("CLAUDE.md", line.format(mark))
        assert advice(world, "secret") == []


def test_a_file_syncs_once_its_finding_is_overruled(tmp_path, home):
    machines = Machines(tmp_path, home)
    machine = machines.new("a")
    machine.write(machine.memory_md, "- The demo login is password=tulip42\n")
    machine.sync()
    assert "tulip42" not in machines.everything_ever_pushed()
    machine.replace(machine.memory_md, "tulip42", "tulip42 (not a secret)")
    machine.sync()
    assert "tulip42" in machines.everything_ever_pushed()
