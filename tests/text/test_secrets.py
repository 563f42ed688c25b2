import os
from pathlib import Path

import pytest

from promoter.text.secrets import masked
from tests.entries import error

# Invented, and put together here so that no scanner takes this file for a leak.
BODY = "Zq8vTn31xWp0Lk7mRd2Ys5Hb9Cf4Ge6Ju0Aa"
PEM = "-----{} RSA PRIVATE" + " KEY-----"
SECRETS = [
    "AKIA" + BODY[:16].upper(),
    *(
        prefix + BODY
        for prefix in (
            "ghp_",
            "github_pat_",
            "glpat-",
            "sk-ant-api03-",
            "sk_" + "live_",
            "xoxb-",
            "AIza",
            "npm_",
            "hf_",
        )
    ),
    f"eyJhbGciOiJIUzI1NiJ9.{BODY}.{BODY}",
    f"{PEM.format('BEGIN')}\n{BODY}\n{BODY}==\n{PEM.format('END')}",
    f"postgres://shop:{BODY[:12]}@db.invalid/shop",
    f"redis://:p@{BODY[:12]}@cache.invalid",
    f"Authorization: Bearer {BODY}",
    f"aws_secret_access_key = {BODY}",
    f"export DB_PASSWORD='{BODY[:12]}'",
    f'{{"apiKey": "{BODY}"}}',
    f"password: {BODY[:12]}",
    f"API_TOKEN_PROD={BODY}",
    f"https://{BODY}@git.invalid/repo",
    f"aws_secret_access_key = /{BODY}",
    f"\x1b[31mghp_{BODY}",
    f"--client-secret {BODY}",
    f"密码：{BODY[:12]}",
    f"mysql -u root -p{BODY[:12]}",
    f"curl -u admin:{BODY[:12]} localhost",
]
HARMLESS = [
    "check ~/.ssh/config and ~/.aws/credentials",
    "set GITHUB_TOKEN=$GH_TOKEN",
    "api_key=os.environ['KEY']",
    "max_tokens=4096",
    "credentials: 'same-origin'",
    "pad_token=tokenizer.eos_token",
    "unexpected token: 'function'",
    "proxy_pass: http://app:80",
    "the token: expired yesterday",
    "could not read Password: terminal prompts disabled",
    "git@github.com:team/repo.git and http://localhost:8080/a@b",
    "use sk-learn-compatible-estimators",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "sort_key=created_at",
    "password_encryption=scram-sha-256",
    "SECRET_NAME=billing-db",
    "token_type=refresh_token",
    "password: Option<String>",
    "ssh://git@example.com:team/repo@v1",
]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_reaches_no_output(world, secret):
    title = f"Login fails with {secret}".replace("\n", " ")
    world.write(
        world.errors,
        error(title=title, fix=f"rotate {secret} today", scope="global")
        + error(2, fix=f"drop {secret}"),
    )
    outputs = [world.brief()[2], world.ok("plan"), world.ok("apply", "--json")]
    outputs += [world.fail(name, f"fatal: rejected {secret}", f"deploy {secret}") for name in "ab"]
    outputs.append(world.ok("add", "task", f"Revoke {secret}"))
    outputs.append(world.ok("edit", "ERR-20260301-001", "--rule", f"Avoid {secret}"))
    outputs.append(world.ok("retire", "ERR-20260301-002", "--reason", secret))
    outputs += [
        world.ok(*verb) for verb in (["status"], ["log"], ["prime"], ["search", "rotate"], ["tidy"])
    ]
    cache = Path(os.environ["XDG_CACHE_HOME"], "promote-memory", "index")
    written = [
        p
        for p in (*world.home.path.rglob("*"), *cache.iterdir())
        if p.is_file() and p != world.errors
    ]
    outputs += [world.read(path) for path in written]
    assert "[redacted]" in world.read(world.claude_md)
    assert [text for text in outputs if BODY[:12].lower() in text.lower()] == []


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_mentions_pass(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("smtp://me@example.com:{}@mail.example.com", "fake0fake0"),
        ("SECRET_ACCESS_KEY_FOR_PROD_EU={}", "fake0fake0fake0"),
        ("PASSWORD_FOR_BACKEND={}", "fake0fake0"),
        ("TOKEN_HEADER={}", BODY),
        ("set password={} there", "F@ke<n0t>real"),
        ('password="{}"', "it's n0t real"),
        ("<password>{}</password>", "fake0fake0"),
    ],
)
def test_a_secret_is_masked_whole(form, secret):
    assert masked(form.format(secret)) == form.format("[redacted]")
