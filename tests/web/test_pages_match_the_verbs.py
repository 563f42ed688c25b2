"""Each page against its verb's JSON, and against axe-core, on one large and untidy home."""

import os
import re
import shlex
from unittest import mock
from urllib.parse import quote

import pytest

from evals.rig.home import TOOLS
from promoter.text.inert import as_typed
from tests.web.browser import chromium, missing
from tests.web.form_site import running_site
from tests.web.untidy_home import KEY, OWN_LINE, SHARED, TESTS_FIRST, TYPED, lesson_with, untidy

AXE = TOOLS / "page-checks" / "node_modules" / "axe-core" / "axe.min.js"
NOT_WORKING = ("recurring", "said_again")


@pytest.fixture(scope="module")
def site(tmp_path_factory, shared_cache):
    with running_site(tmp_path_factory.mktemp("site"), shared_cache) as site:
        with mock.patch.dict(os.environ, site.world.home.environment, clear=True):
            untidy(site.world)
        yield site


@pytest.fixture
def world(site, home):
    with mock.patch.dict(os.environ, site.world.home.environment, clear=True):
        yield site.world


@pytest.fixture(scope="module")
def page(site):
    with chromium(site.folder) as browser:
        page = browser.new_page(base_url=site.url)
        page.goto(site.link)
        yield page


def each(page, selector, expression="one.textContent"):
    return page.eval_on_selector_all(selector, f"all => all.map(one => {expression})")


def ids(page, section):
    return each(page, f"{section} li[data-id]", "one.dataset.id")


def text(page, selector="main"):
    return " ".join(page.text_content(selector).split())


def through_the_pages(page, path, read=lambda page: ids(page, "main")):
    page.goto(path)
    found = read(page)
    while following := each(page, "a[rel=next]", "one.href"):
        page.goto(following[0])
        found += read(page)
    return found


def name_of(row):
    if "code" in row and "message" in row:
        return f"{row['code']} {row['id'] or ''} {row['line'] or ''}"
    return row["id"] if "id" in row else row.get("handle") or row["file"]


def open_rule(page, site, name):
    page.goto(f"{site.here}/lessons/{quote(name, safe='')}")


def test_the_overview_has_every_project_and_each_has_a_page(page, world):
    status = world.json("status", "--all")
    rows = status["projects"]
    page.goto("/")
    assert ids(page, "#projects") == [row["memory_dir"] for row in rows] and len(rows) == 6
    assert ids(page, "#proposals") == [one["id"] for one in status["proposals"]] != []
    own, *others = each(page, "#projects li")
    found = len(status["findings"]) + len(status["advice"]) - 1
    assert all(one in own for one in ("1 secret", f"{found} findings", "Cut off", "often broken"))
    assert "No findings" not in own and "No findings" in others[0]
    links = each(page, "#projects .subject a", "one.href")
    assert len(set(links)) == len(rows)
    said = {}
    for row, link in zip(rows, links):
        assert page.goto(link).status == 200
        said[os.path.basename(row["project"])] = text(page)
    assert "Rebase the clone" in said["second clone"] and "Rebase the clone" not in said["shop"]
    old = shlex.quote(str(world.root.parent / "old name"))
    assert f"promote-memory relink {old}" in said["old name"] and SHARED in said["old name"]
    assert "MEMORY.md" in said["-srv-no-transcript"] and "relink" in said["-srv-no-transcript"]


def test_every_list_is_its_verbs_in_order_or_says_what_it_left_out(page, site, world):
    status, prime = world.json("status", "--candidates"), world.json("prime", "--all")
    found = [one for one in status["findings"] + status["advice"] if one["code"] != "secret"]
    broken = [one for one in status["followed"] if one["standing"] == "often_broken"]
    plain = ("lessons", "candidates", "incomplete", "guards", "loaded", "retired")
    lists = {
        "inbox": world.json("inbox")["items"],
        "not-working": broken + [one for one in found if one["code"] in NOT_WORKING],
        "findings": [one for one in found if one["code"] not in NOT_WORKING],
        "counted": [one for one in status["followed"] if one not in broken],
        **{name: status[name] for name in plain},
        **{name: prime[name] for name in ("work", "facts")},
    }
    assert all(lists.values()) and sum(len(rows) > 50 for rows in lists.values()) >= 3
    page.goto(site.here)
    for name, rows in lists.items():
        shown = ids(page, f"#{name}")
        assert shown and shown == [name_of(one) for one in rows[: len(shown)]], name
        assert text(page, f"#{name} .count") == str(len(rows))
        if left := len(rows) - len(shown):
            assert f"{left} more" in text(page, f"#{name}")
            assert page.locator(f"#{name} a[href$='/all/{name}']").count() == 1
    for name, rows in {**lists, "not-counted": status["not_counted"]}.items():
        assert through_the_pages(page, f"{site.here}/all/{name}") == list(map(name_of, rows)), name


def test_the_verdict_comes_first_and_no_cut_hides_a_secret_or_a_warning(page, site, world):
    status = world.json("status")
    page.goto(site.here)
    unloaded = sum(not one["loaded"] for one in status["lessons"])
    assert unloaded > 30 and len(status["warnings"]) > 1
    verdict = text(page, ".verdict.attention")
    assert f"secret, 2 rules are not working, {unloaded} lessons do not load" in verdict
    assert f"{len(world.json('inbox')['items'])} decisions wait" in verdict
    assert each(page, "section", "one.id")[:3] == ["urgent", "inbox", "not-working"]
    urgent = text(page, "#urgent")
    assert "./CLAUDE.md:4" in urgent and KEY not in page.content()
    assert all(one["message"] in urgent for one in status["warnings"])
    assert each(page, "#loaded .place") == ["~/.claude/CLAUDE.md", "./CLAUDE.md", "MEMORY.md"]


def test_an_inbox_item_has_its_evidence_its_diff_and_a_button_for_each_action(page, site, world):
    items = world.json("inbox")["items"]
    assert {"rule", "conflict", "guard", "global", "repair"} <= {one["kind"] for one in items}
    page.goto(f"{site.here}/all/inbox")
    for item in items:
        place = f"li[data-id='{item['id']}']"
        sides = [side["text"] for side in item["sides"]]
        evidence = item["evidence"][: len(item["evidence"]) - len(sides)]
        assert each(page, f"{place} .evidence li") == evidence
        assert all(one in page.text_content(place) for one in sides or [item["text"]])
        changed = [line for diff in item["diffs"].values() for line in diff.split("\n")[2:]]
        assert set(changed) <= set(each(page, f"{place} .diff span"))
        forms = each(page, f"{place} form", "Object.fromEntries(new FormData(one))")
        assert sorted(form["choice"] for form in forms) == sorted(item["actions"])
        assert {(f["id"], f["evidence"]) for f in forms} == {(item["id"], item["evidence_digest"])}


def test_each_kind_of_button_leads_to_a_change_to_confirm(page, site, world):
    before, pressed = site.state(), set()
    lists = ("inbox", "findings", "guards", "work")
    paths = ["/", *(f"{site.here}/all/{name}" for name in lists)]
    for path in [*paths, f"{site.here}/lessons/{lesson_with(world, TESTS_FIRST)}"]:
        page.goto(path)
        pairs = "[one.textContent.trim(), one.getAttribute('action'), [...new FormData(one)]]"
        for label, action, fields in each(page, "form[method=post]", pairs):
            if (path, label) not in pressed:
                pressed.add((path, label))
                typed = {name: "Run it all" if name == "rule" else one for name, one in fields}
                said = site.read(site.post(action, typed))
                # The index is full, so a new line in it is rightly refused.
                assert "until you confirm" in said or "no room" in said.lower(), (label, said)
    assert {"Repair", "Close", "Drop the guard", "Start a guard"} <= {one for _, one in pressed}
    assert site.state() == before


def test_a_finding_leads_to_its_lesson_and_its_command_works_in_any_folder(page, site, world):
    page.goto(f"{site.here}/all/findings")
    commands = [shlex.split(one) for one in each(page, ".command")]
    assert commands and all(one[-2:] == ["--project", str(world.root)] for one in commands)
    repair = next(one for one in commands if one[1] == "repair")
    assert "-- [Old " in world.ok(*repair[1:], "--dry-run")
    assert page.locator("li[data-id^=line_missing] button").text_content() == "Restore"
    assert "Type it in Claude Code, in ~/code/shop" in text(page, "li[data-id^=past_cut]")
    page.locator("li[data-id^=past_cut] .message a").first.click()
    assert "Not loaded" in text(page, "#loads.attention") and "cuts MEMORY.md" in text(page)


@pytest.mark.parametrize("words", [TESTS_FIRST, OWN_LINE])
def test_a_counted_rules_page_has_what_show_has(page, site, world, words):
    shown = world.json("show", words)
    row = shown["followed"]
    open_rule(page, site, row["id"])
    assert text(page, "h1") == row["text"] and "It loads" in text(page, "#loads.good")
    assert row["summary"][1:] in text(page, "#followed")
    assert page.locator("#followed.attention").count() == (words == TESTS_FIRST)
    assert row["check"] in text(page, "#over-time")
    assert each(page, "#breaches code") == [one["call"] for one in row["breaches"]]
    table = each(page, ".days tbody tr", "[...one.cells].map(cell => cell.textContent)")
    assert table == [[day, str(kept), str(n - kept)] for day, n, kept in row["days"]] != []
    marks = each(page, ".chart .label")
    assert any(f"Written {row['written'][:10]}" in one for one in marks)
    assert any("Guard started 2026-03-15" in one for one in marks) == (words == OWN_LINE)


def test_a_lesson_is_shown_as_it_stands(page, site, world):
    open_rule(page, site, lesson_with(world, "Indent"))
    assert text(page, "h1") == "Indent with four spaces"
    assert page.get_by_label("New wording").input_value() == "Indent with four spaces"
    open_rule(page, site, lesson_with(world, "PYTHONPATH"))
    assert "Not working" in text(page, "#followed.attention")
    open_rule(page, site, lesson_with(world, "pnpm"))
    assert each(page, "q") == ["we use pnpm"]
    open_rule(page, site, world.json("status")["retired"][0]["id"])
    assert "Retired" in text(page, "#loads")


@pytest.mark.parametrize("typed", TYPED)
def test_text_stays_as_it_was_typed(page, site, typed):
    for path in ("", "/log", "/log?at=2026-03-20", f"/search?q={quote(typed)}"):
        page.goto(site.here + path)
        assert typed in each(page, "main a") and not page.locator("img, script").count(), path
    page.get_by_role("link", name=typed, exact=True).click()
    assert text(page, "h1") == typed == page.get_by_label("New wording").input_value()


@pytest.mark.parametrize(
    ("query", "everywhere"), [("prefer wrap", False), ("??", False), ("||", True), ("commit", True)]
)
def test_search_has_every_result_in_order_and_each_lesson_once(
    page, site, world, query, everywhere
):
    results = world.json("search", query, *["--all"] * everywhere)["results"]
    path = f"{'' if everywhere else site.here}/search?q={quote(query)}"
    rows = through_the_pages(page, path, lambda page: each(page, "#results li[data-id]"))
    first = {}
    for number, one in enumerate(results):
        first.setdefault((one["memory_dir"], one["show"] or number), []).append(one)
    assert len(rows) == len(first) > 0
    for row, alike in zip(rows, first.values()):
        assert all(f"{os.path.basename(one['file'])}:{one['line']}" in row for one in alike)
        assert any(as_typed(one["text"]) in row for one in alike)
    links = each(page, "#results li p a", "one.href")
    assert len(links) == page.locator("#results li").count()
    assert all(page.goto(link).status == 200 for link in links[:6])


def test_a_refusal_keeps_the_form(page, site):
    page.goto(f"{site.here}/search?q=%2C")
    assert "no word" in text(page) and page.get_by_label("Words").input_value() == ","
    page.goto(f"{site.here}/log?at=soon")
    assert page.locator(".notice").count() == page.get_by_label("Date").count() == 1
    assert page.goto(f"{site.here}/log?page=0").status == 404


def test_the_log_has_every_event_and_links_those_of_a_rule(page, site, world):
    events = world.json("log")["events"]
    shown = "[one.dataset.id, one.querySelector('a')?.pathname.split('/').pop() ?? null]"
    rows = through_the_pages(page, f"{site.here}/log", lambda page: each(page, ".rows li", shown))
    assert rows == [[one["id"], one["show"] and quote(one["show"], safe="")] for one in events]
    assert len(rows) > 100 and OWN_LINE in {one["show"] for one in events}
    assert all(one["show"] for one in events if one["action"] in ("promoted", "watched"))
    assert any(one["show"] for one in events if one["action"] == "recorded")
    lessons = world.json("log", "--at", "2026-03-12")["lessons"]
    assert TESTS_FIRST in [one["text"] for one in lessons]
    assert through_the_pages(page, f"{site.here}/log?at=2026-03-12") == [o["id"] for o in lessons]


def _one_page_of_each_kind(page, site, world):
    here = site.here
    rules = (TESTS_FIRST, "pnpm", "Indent", "PYTHONPATH", SHARED)
    page.goto("/")
    yield from ("/", *each(page, "#projects .subject a", "one.href"), "/nowhere", "/tokens")
    yield from (f"{here}/lessons/{lesson_with(world, words)}" for words in rules)
    yield from (f"{here}/lessons/{quote(name, safe='')}" for name in (OWN_LINE, "prefer", "zzz"))
    yield from (f"{here}/all/{name}" for name in ("inbox", "findings", "lessons", "not-counted"))
    yield from (f"{here}/{rest}" for rest in ("log", "log?at=2026-03-12", "names/bun", "search"))
    yield f"{here}/search?q=%2C"
    yield "/search?q=commit+escape+storefront"
    yield each(page, "a[href*='/entries/']", "one.href")[0]
    repair = next(one for one in world.json("inbox")["items"] if one["kind"] == "repair")
    yield site.press("inbox", id=repair["id"], choice="keep")
    yield site.press("retire", id="no such lesson")
    yield f"{here}/steps/forgotten"
    yield site.post(site.press("pin", id=lesson_with(world, "pnpm")))
    yield (undo := site.press("undo"))
    site.post(undo)
    yield (add := site.press("add", name="builder", scope="read"))
    yield site.post(add)
    yield "/tokens"
    yield site.press("revoke", name="builder")


def test_axe_finds_nothing_serious_on_any_page_in_light_or_dark(page, site, world):
    if not AXE.exists():
        missing("no axe; run scripts/setup-page-checks")
    faults, axe = [], AXE.read_text()
    for path in _one_page_of_each_kind(page, site, world):
        assert page.goto(path).status in (200, 404), path
        page.evaluate(axe)
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        for scheme, width in (("light", 1280), ("dark", 390)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
            assert found["passes"] and page.evaluate("document.body.scrollWidth") <= width, path
            faults += [
                (path, scheme, one["id"], re.sub(r"\s+", " ", one["nodes"][0]["html"]))
                for one in found["violations"]
                if one["impact"] in ("serious", "critical")
            ]
    assert faults == []
