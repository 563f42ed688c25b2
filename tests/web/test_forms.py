"""The forms, over plain HTTP: redirects, races, stale items, undo after a hand edit, and tokens."""

import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest

from tests.agent.test_tidy import propose
from tests.machines import Machine
from tests.web import form_cases as cases
from tests.web.form_cases import RULE
from tests.web.form_site import running_site


@pytest.fixture(scope="module")
def running(tmp_path_factory, shared_cache):
    with running_site(tmp_path_factory.mktemp("site"), shared_cache) as site:
        yield site


@pytest.fixture
def site(running):
    running.load("empty")
    return running


def offers_confirm(site, page):
    return "<button>Confirm</button>" in site.get(page).text


def press_on(site, page, label):
    """Sends the form of that button, as a browser would."""
    forms = re.findall(r'(?s)<form[^>]* action="([^"]*)">(.*?)</form>', site.get(page).text)
    path, form = next(one for one in forms if f">{label}</button>" in one[1])
    given = re.findall(r'<(?:input|button)[^>]* name="(\w+)"[^>]* value="([^"]*)"', form)
    return site.post(path, {k: unescape(v) for k, v in given}, Referer=site.url + page)


def way_back(site, page):
    return unescape(re.search(r'href="([^"]*)">Back to', site.get(page).text)[1])


def test_every_post_route_redirects_also_with_a_refusal(site):
    from promoter.web import actions, forms, pages

    routes = [*forms.ROUTES, *pages.ROUTES]
    posted = [route.path for route in routes if "POST" in (getattr(route, "methods", None) or ())]
    assert len(posted) == 4
    before = site.state()
    for path in posted:
        for project in (site.here.removeprefix("/p/"), "unknown"):
            for action in (*actions.PROJECT_ACTIONS, *actions.TOKEN_ACTIONS, "unknown"):
                address = path.format(project=project, action=action, key="unknown")
                page = site.post(address, {"action": action, "id": "x", "run": "9" * 30})
                said = site.read(page)
                assert said.startswith(("That was not done", "This step is no longer known")), said
                assert "fault in promote-memory" not in said
    assert site.state() == before


def test_of_many_confirmations_at_once_one_acts_and_all_see_its_result(site):
    name = site.world.learn(RULE)
    runs, step = site.runs(), site.press("retire", id=name)
    with ThreadPoolExecutor(6) as pool:
        told = set(pool.map(lambda _: site.read(site.post(step)), range(6)))
    assert ([said[:12] for said in told], site.runs()) == (["Done Retired"], runs + 1)


def test_a_used_key_stays_used_when_the_same_plan_would_fit_again(site):
    name = site.world.learn(RULE)
    step = site.press("retire", id=name)
    site.post(step)
    site.world.ok("undo")
    site.post(step)
    assert len(site.world.lines()) == 1


def test_a_step_that_offers_nothing_cannot_be_confirmed_later(site):
    name = site.world.learn(RULE)
    step = site.press("unpin", id=name)
    assert site.read(step).startswith("There is nothing to change")
    site.world.ok("edit", name, "--pin")
    site.post(step)
    assert site.world.json("status")["lessons"][0]["pinned"]


def test_another_step_is_not_settled_by_one_that_only_looks_like_it(site):
    name = site.world.learn(RULE)
    earlier = site.press("retire", id=name)
    site.world.append(site.world.memory_md, "- Mine\n")
    site.post(site.press("retire", id=name))
    assert site.read(site.post(earlier)).startswith("That was not done")


def test_after_an_outside_edit_the_page_shows_it_and_one_can_look_again(site):
    name = site.world.learn(RULE)
    step = site.press("retire", id=name, reason="we use bun")
    site.world.append(site.world.memory_md, "- The key is ghp_" + "a1" * 15 + "\n")
    refused = site.post(step)
    assert ("+- The key is" in site.read(refused), "a1a1" in site.read(refused)) == (True, False)
    site.post(press_on(site, refused, "Look at it again"))
    assert site.world.json("log")["events"][-1]["reason"] == "we use bun"


@pytest.mark.parametrize("when", ["before the button", "before Confirm"])
def test_an_item_with_new_evidence_is_refused_with_that_evidence(site, when):
    world = site.world
    retire = {"id": "B2", "do": "retire", "quote": "subjects short"}
    cases.tidied({**retire, "reason": "It is out of date."})(world)
    (item,) = world.json("inbox")["items"]
    fields = {"id": item["id"], "choice": "later"}
    step = site.press("inbox", **fields)
    world.ok(*propose(world, {**retire, "reason": "A hook does it now."}))
    if when == "before Confirm":
        page = site.post(step)
    else:
        page = site.press("inbox", **fields, evidence=item["evidence_digest"])
    assert "A hook does it" in site.read(page).partition("What it says now")[2]
    assert len(world.json("inbox")["items"]) == 1
    site.post(press_on(site, page, "Look at it again"))
    assert world.json("inbox")["items"] == []


def test_refused_words_stay_in_their_box(site):
    words = "Use <pnpm> " + "always " * 200
    page = site.press("reword", id=site.world.learn(RULE), rule=words)
    assert f'value="{words.strip()}"' in unescape(site.get(page).text)


def test_an_undo_keeps_to_the_run_that_it_showed(site):
    site.world.ok("edit", site.world.learn(RULE), "--pin")
    step = site.press("undo")
    assert all(words in site.read(step) for words in ("run 3, the edit of", RULE, "pinned"))
    site.world.learn("Keep subjects short")
    assert "is no longer pinned" in site.read(site.post(step))
    assert len(site.world.lines()) == 2


def test_a_run_that_only_filed_an_entry_is_not_taken_back_by_its_number(site):
    site.world.ok("add", "rule", RULE)
    assert "cannot be undone as a whole" in site.read(site.press("undo", run="1"))


@pytest.mark.parametrize("run", ["0", "x", "9" * 5000], ids=["zero", "a word", "endless"])
def test_what_is_no_runs_number_does_not_mean_the_last_run(site, run):
    site.world.learn(RULE)
    assert "not the number of a run" in site.read(site.press("undo", run=run))


def test_undoing_a_watched_lesson_takes_back_the_lesson_and_not_just_its_watch(site):
    site.post(site.press("undo", **cases.lesson((*cases.GUARD, "--watch"))(site.world)))
    assert site.world.lines() == []


@pytest.fixture
def edited(site):
    site.world.learn("Keep subjects short")
    name = site.world.learn(RULE)
    site.world.replace(site.world.memory_md, "not npm", "or yarn")
    return name


def test_after_a_hand_edit_undo_says_what_stays_and_can_go_past_it(site, edited):
    step = site.press("undo")
    asked = site.read(step)
    assert asked.startswith("Skip run") and "MEMORY.md:2 was edited since" in asked
    told = site.read(site.post(step))
    assert "Nothing of the `apply`" in told and "Took back" not in asked + told
    site.post(site.press("undo"))
    assert ["or yarn" in line for line in site.world.lines()] == [True]


@pytest.mark.parametrize("by_name", [False, True])
def test_after_a_hand_edit_undo_offers_to_retire_the_lesson(site, edited, by_name):
    step = site.press("undo", **({"id": edited} if by_name else {}))
    site.post(press_on(site, step, "Retire it instead"))
    assert ["subjects" in line for line in site.world.lines()] == [True]


def test_an_undo_that_leaves_a_part_says_so(site):
    site.world.ok("add", stdin=f"RULE: {RULE}\nRULE: Keep subjects short")
    site.world.ok("apply")
    site.world.replace(site.world.memory_md, "not npm", "or yarn")
    result = site.world.json("undo")
    assert result["messages"][0] == "Took back only a part of the `apply` of 2026-03-20."
    assert [part["text"] for part in result["parts"] if part["stays"]] == [RULE]


def test_the_way_back_is_a_page_of_ours_that_still_exists(site):
    name = site.world.learn(RULE)
    page, path = f"{site.here}/lessons/{name}", f"{site.here}/do/pin"
    for referrer in ("http://elsewhere.invalid/x", f"{site.url}//elsewhere.invalid", "http://["):
        step = site.post(path, {"id": name}, Referer=referrer)
        assert f'href="{site.here}">Cancel' in site.get(step).text
    assert way_back(site, site.post(press_on(site, page, "Pin"))) == page
    assert way_back(site, site.post(press_on(site, page, "Undo its promotion"))) == site.here


def test_a_second_clone_acts_on_its_own_memory(site):
    from promoter.hosts.process import this_process
    from promoter.web.projects import places

    world = site.world
    world.learn(RULE)
    world.git("clone", "-q", world.root, world.root.parent / "copy")
    copy = Machine(world.home, "copy")
    name = copy.learn("Keep subjects short")
    listed = places(this_process(world.home.environment), site.here.removeprefix("/p/"))
    (place,) = (one for one in listed if one.folder == str(copy.root))
    told = site.read(site.post(site.post(f"{place.url}/do/retire", {"id": name})))
    assert (len(world.lines()), copy.lines()) == (1, [])
    assert shlex.join(("--project", str(copy.root))) in told


def test_a_command_in_a_lessons_words_stays_as_it_is(site):
    rule = "Run promote-memory status daily"
    assert rule in site.read(site.post(site.press("retire", id=site.world.learn(rule))))


def test_a_new_token_shows_how_to_use_it_and_its_secret_is_not_on_disk(site):
    page = site.post(site.press("add", name="builder", scope="read"))
    secret = re.search(r"PROMOTER_TOKEN=(pmt_[0-9a-f]{48})", site.read(page))[1]
    assert f"PROMOTER_URL={site.url} " in site.read(page) and secret not in page
    assert site.get(page).getheader("Cache-Control") == "no-store"
    curl = unescape(re.search("<pre>(curl .*?)</pre>", site.get(page).text)[1])
    _, _, header, _, body, url = shlex.split(curl)
    said = site.send("POST", url.removeprefix(site.url), body, **dict([header.split(": ")]))
    assert (said.status, "text" in json.loads(said.text)) == (200, True)
    files = (path for path in site.world.home.path.rglob("*") if path.is_file())
    assert not any(secret.encode() in path.read_bytes() for path in files)
    site.world.ok("token", "revoke", "builder")
    assert "revoked since" in site.read(page) and secret not in site.read(page)


def test_an_old_revoke_button_spares_a_newer_token_of_that_name(site):
    old = cases.token(site.world)
    assert offers_confirm(site, press_on(site, "/tokens", "Revoke"))
    assert f'name="id" value="{old["id"]}"' in site.get("/tokens").text
    cases.replaces_the_token(site.world)
    page = site.press("revoke", **old)
    assert "is a newer one" in site.read(page) and not offers_confirm(site, page)


def test_a_secret_is_forgotten_after_a_while_and_old_steps_go():
    from promoter.web.actions import Press
    from promoter.web.steps import SECRET_SECONDS, STEPS_KEPT, Outcome, Step, Steps

    now, press = [0], Press("", "add", {})
    steps = Steps(lambda: now[0])
    key = steps.add(Step(press, "/", outcome=Outcome(secret="pmt_1")))
    now[0] = SECRET_SECONDS
    assert steps.get(key).outcome.secret == "pmt_1"
    now[0] += 1
    assert steps.get(key).outcome.secret == ""
    for _ in range(STEPS_KEPT):
        steps.add(Step(press, "/"))
    assert steps.get(key) is None
