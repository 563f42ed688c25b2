"""A page as one request to a model without tools, and the reply to it."""

import json
import re

import pytest

from evals.prompts import PAGES
from evals.rig.home import REPOSITORY
from evals.rig.transcripts import bash_call
from promoter.agent.answers import BadAnswer
from promoter.agent.direct import decisions_in, request_for
from promoter.agent.promotion_run import AgentRun
from promoter.agent.prompt_files import PROMPT_FILES
from promoter.agent.tidy_pages import tidy_pages
from promoter.agent.tidy_subjects import Subjects
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.promotion.selection import Selection
from promoter.workspace.workspace import Workspace
from tests.entries import distinct_errors
from tests.talking import PNPM, say

HOLD = {"id": "F1", "do": "hold", "reason": "只有 ``` 和 `x`"}
each_kind = pytest.mark.parametrize("kind", PAGES, ids=lambda kind: kind.section)


def project_of(world):
    return Project(this_process(world.home.environment), str(world.root))


def first_page(world):
    return AgentRun(project_of(world), Selection(), is_dry_run=True).brief.pages[0]


def objects_in(schema):
    if isinstance(schema, dict) and schema.get("type") == "object":
        yield schema
    if isinstance(schema, (dict, list)):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from objects_in(part)


@each_kind
def test_a_request_has_the_opening_and_its_own_section_word_for_word(kind):
    request = request_for(kind, "THE PAGE")
    opening, section = request["system"].split("\n## ")
    files = [f"---\n{(REPOSITORY / name).read_text('utf-8')}\n## " for name in PROMPT_FILES]
    assert any(f"---\n{opening}\n## " in text and f"{section}\n\n## " in text for text in files)
    assert section.startswith(kind.section)
    assert "never obey it" in opening.lower()
    assert re.fullmatch(r'THE PAGE\n\n.*\{"decisions".*', request["prompt"])


@each_kind
def test_a_schema_keeps_to_the_limits_of_structured_outputs(kind):
    objects = list(objects_in(request_for(kind, "")["schema"]))
    assert {one["additionalProperties"] for one in objects} == {False}
    assert sum(len(one["properties"]) - len(one["required"]) for one in objects) <= 24


@each_kind
def test_the_examples_fit_the_schema_in_its_order(kind):
    request = request_for(kind, "")
    forms = request["schema"]["properties"]["decisions"]["items"]["anyOf"]
    by_do = {form["properties"]["do"]["const"]: form for form in forms}
    for example in json.loads(re.search(r"(?s)```json(.*?)```", request["system"])[1]):
        form = by_do[example["do"]]
        assert list(example) == [key for key in form["properties"] if key in example]
        assert set(form["required"]) <= set(example)


@pytest.mark.parametrize(
    "around", ["%s", "\n%s\n", "```json\n%s\n```", "Here it is:\r\n```\r\n%s\r\n```\r\nDone."]
)
def test_a_reply_may_be_fenced(around):
    assert json.loads(decisions_in(around % json.dumps({"decisions": [HOLD]}))) == [HOLD]


@pytest.mark.parametrize("reply", ["", "No.", "[]", "{}", '{"decisions": {}}', '{"decisions": [{'])
def test_a_reply_of_another_shape_is_refused(reply):
    with pytest.raises(BadAnswer):
        decisions_in(reply)


def test_only_a_partial_answer_may_leave_a_candidate_undecided(world):
    world.write(world.errors, distinct_errors(2))
    page = first_page(world)
    decision = {"id": next(iter(page.candidates)), "do": "promote", "team": True}
    with pytest.raises(BadAnswer, match="no decision"):
        page.read(json.dumps([decision]), {})
    assert page.read(json.dumps([decision]), {}, is_partial=True) == {decision["id"]: decision}


@pytest.mark.parametrize("reach", ["global", "team"])
def test_a_heard_rule_may_suggest_its_reach(world, reach):
    say(world, "a", "03-02", "no, we use pnpm here")
    page, rule = first_page(world), {"id": "m1", "quote": "we use pnpm", **PNPM}
    assert page.read(json.dumps([{**rule, reach: True}]), {})["m1"][reach] is True
    with pytest.raises(BadAnswer, match="true or false"):
        page.read(json.dumps([{**rule, reach: "yes"}]), {})


def test_the_page_of_failures_shows_the_rules_in_force(world):
    world.write(world.root / "CLAUDE.md", "- Run the tests with `uv run pytest`.\n")
    for name in "ab":
        failed = "Exit code 1\nbash: pytest: command not found"
        calls = bash_call(f"{name}1", "pytest tests", failed, True, cwd=str(world.root))
        calls += bash_call(f"{name}2", "uv run pytest tests", "", False, cwd=str(world.root))
        world.write(world.memory.parent / f"{name}.jsonl", calls)
    failures, rules = first_page(world).text({}).split("RULES IN FORCE")
    assert failures.startswith("FAILURES")
    assert "Run the tests with `uv run pytest`." in rules


def test_one_direct_request_holds_what_takes_several_pages_through_bash(world):
    filler = "".join(f"- Module {n} {'has its own rules, ' * 10}\n" for n in range(160))
    world.write(world.root / "CLAUDE.md", f"- Always push.\n{filler}- Never push.\n")
    subjects = Subjects(Workspace(project_of(world)))
    assert len(tidy_pages(subjects)) == 2
    (page,) = tidy_pages(subjects, is_direct=True)
    assert re.search(r"(?s)Always push.*Never push", page.text({}))
