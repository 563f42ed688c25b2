import pytest

from promoter.rules.rule_wording import has_exceptions, sparing_what_it_prescribes
from tests.rules.guard_calls import runs


@pytest.mark.parametrize(
    ("rule", "command", "prescribed"),
    [
        ("`uv run pytest`, never bare pytest", "pytest", "uv run pytest -x"),
        ("Use uv run pytest, not pytest", "pytest", "uv run pytest"),
        ("Never run `pytest` directly; use `poetry run pytest`", "pytest", "poetry run pytest"),
        ("Don't run pytest, always use python -m pytest", "pytest", "python3 -m pytest"),
        ("Instead of `pytest`, run `uv run pytest`.", "pytest", "uv run pytest"),
        ("Prefer `uv run pytest` over `pytest`", "pytest", "uv run pytest"),
        ("Never run pytest without `uv run`", "pytest", "uv run pytest"),
        ("Never bare pytest: `uv run pytest`", "pytest", "uv run pytest"),
        ("**Tests**: `uv run pytest tests/` (never bare `pytest`)", "pytest", "uv run pytest"),
        ("Tests run with `uv run pytest`, since bare pytest fails", "pytest", "uv run pytest"),
        ("Use `uv run pytest`, `pytest` is broken here", "pytest", "uv run pytest"),
        ("Use `uv run --directory api python -m pytest`", "pytest", "uv run pytest"),
        ("Test only via `.venv/bin/python -m pytest`", "pytest", ".venv/bin/python -m pytest"),
        ("Run everything through uv, never bare pytest", "pytest", "uv run pytest"),
        ("❌ `pytest` ✅ `uv run pytest`", "pytest", "uv run pytest"),
        ("不要直接运行 pytest，请用 uv run pytest", "pytest", "uv run pytest"),
        ("Never use `python` directly - always `uv run <command>`", "python", "uv run python a"),
        ("Always use `uv run` for Python", "python", "uv run python a.py"),
        ("Use `uv run pytest`, never bare python or pytest", "python", "uv run python a.py"),
        ("Always invoke `python3`. Never use `python`", "python", "python3 a.py"),
        ("Use `venv/bin/python`, NEVER the system's", "python", "venv/bin/python a.py"),
        ("Use `python -m pip`, not `pip`", "pip", "python -m pip list"),
        ("Use `docker compose` (not `docker-compose`)", "docker-compose", "docker compose up"),
        ("Branch with `git switch -c`, not checkout", "git checkout -b", "git switch -c a"),
        ("Use `pnpm run lint`, not `pnpm lint`", "pnpm lint", "pnpm run lint"),
        ("Use `bundle exec rspec`; plain rspec fails", "rspec", "bundle exec rspec"),
        ("Run `yarn jest`, never a global jest", "jest", "yarn jest"),
    ],
)
def test_what_the_rule_prescribes_passes_and_the_guard_still_fires(rule, command, prescribed):
    assert runs({"command": [command]}, prescribed)
    guard = sparing_what_it_prescribes({"command": [command]}, rule)
    assert (runs(guard, prescribed), runs(guard, command)) == (False, True)


@pytest.mark.parametrize(
    ("rule", "command"),
    [
        ("Use pnpm, not npm", "npm install"),
        ("Don't use npm install, npm i or npm add", "npm install"),
        ("Never use: `npm i`, `npm install`", "npm install"),
        ("`npm i` and `npm install` are forbidden", "npm install"),
        ("Use `bunx`, never `npx` directly", "npx"),
        ("Don't run pytest (including `uv run pytest`)", "pytest"),
        ("Never run pytest, not even `python -m pytest`", "pytest"),
        ("Never run pytest. That includes `uv run pytest`.", "pytest"),
        ("Never run pytest; `uv run pytest` is banned too", "pytest"),
        ("Never run pytest, e.g. `uv run pytest`", "pytest"),
        ("`uv run pytest` takes an hour, so leave tests to CI", "pytest"),
        ("Use `make test` rather than `pytest` or `uv run pytest`", "pytest"),
        ("Never run `npx jest`. Use `npm test`", "jest"),
        ("Lint with `uv run ruff`, and leave pytest to CI", "pytest"),
        ("Run `pytest` in CI only", "pytest"),
    ],
)
def test_a_spelling_that_the_rule_speaks_against_is_not_spared(rule, command):
    assert sparing_what_it_prescribes({"command": [command]}, rule) == {"command": [command]}


def test_only_the_outer_runner_is_spared():
    guard = sparing_what_it_prescribes({"command": ["pytest"]}, "Use `uv run python -m pytest`")
    assert guard["except"] == ["uv run"]


@pytest.mark.parametrize(
    "more", [{"with": ["--no-cov"]}, {"needs": ["make db"]}, {"remind": True}, {"except": ["rtk"]}]
)
def test_a_guard_that_is_not_about_a_spelling_stays_as_it_is(more):
    guard = {"command": ["pytest"], **more}
    assert sparing_what_it_prescribes(guard, "Use `uv run pytest`, never with --no-cov") == guard


def test_exceptions():
    assert has_exceptions("Do not push unless I ask")
    assert not has_exceptions("Never push to main")
