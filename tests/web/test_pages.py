"""From page to page in a real Chromium, with entries that hold markup."""

import pytest

from tests.web.browser import chromium

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(start_server, tmp_path):
    errors = []
    with chromium(tmp_path) as browser:
        page = browser.new_page()
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        yield page
    assert errors == []


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def shows(page, text):
    page.get_by_text(text).first.wait_for()
    return page.locator("img, script").count() == 0


def test_each_action_shows_its_diff_and_then_acts(page, server, world):
    world.ok("add", stdin=f"RULE: Never paste `{MARKUP}` into a template\nTASK: Escape {MARKUP}")
    page.goto(server.link)
    follow(page, "my_app")
    assert shows(page, f"Escape {MARKUP}") and "&lt;" not in page.inner_text("main")
    press(page, "Accept")
    assert shows(page, "+- [") and world.lines() == []
    press(page, "Confirm")
    follow(page, "Back to")
    assert len(world.lines()) == 1
    follow(page, "Never paste")
    lesson = page.url
    assert shows(page, "1 before")
    page.get_by_label("New wording").fill("Escape all that users type")
    press(page, "Reword", "Confirm")
    assert shows(page, "Back to") and "Escape all that users type" in world.lines()[0]
    page.goto(lesson)
    press(page, "Pin")
    assert shows(page, "+  pinned: true")
    press(page, "Confirm")
    assert world.json("status")["lessons"][0]["pinned"]
    page.goto(lesson)
    press(page, "Unpin", "Confirm")
    page.goto(lesson)
    press(page, "Retire", "Confirm")
    follow(page, "my_app")
    assert world.lines() == []
    press(page, "Undo the last run")
    world.append(world.memory_md, "Written meanwhile\n")
    press(page, "Confirm")
    assert shows(page, "changed since you looked") and world.lines() == []
    press(page, "Look at it again", "Confirm")
    follow(page, "Back to")
    assert len(world.lines()) == 1
    world.ok("retire", "RULE-20260320-001")
    page.goto(lesson)
    press(page, "Restore", "Confirm")
    assert shows(page, "Back to") and len(world.lines()) == 1


def test_a_held_entry_waits_with_its_reason_and_who_filed_it(page, server, world):
    world.ok("add", "rule", "Use pnpm, not npm", "--promote")
    world.ok("edit", "RULE-20260320-001", "--pin")
    entry = {"kind": "rule", "text": "Install with yarn", "supersedes": "RULE-20260320-001"}
    server.send("POST", "/api/v1/add", entry, server.token("write"))
    page.goto(server.link)
    follow(page, "my_app")
    assert shows(page, "from token t1") and shows(page, "a pinned lesson")
    press(page, "Accept", "Confirm")
    assert shows(page, "Back to") and "yarn" in world.lines()[0]


def test_search_names_the_log_and_tokens(page, server, world):
    world.ok("add", "rule", "Use pnpm, not npm", "--promote")
    world.ok("add", "fact", f"storefront uses {MARKUP}")
    page.goto(server.link)
    follow(page, "my_app")
    follow(page, "Search")
    page.get_by_label("Words").fill("storefront")
    page.keyboard.press("Enter")
    follow(page, "onerror")
    assert page.get_by_role("link", name="storefront").count() == 1 and shows(page, "that name it")
    follow(page, "Log")
    assert shows(page, "Use pnpm")
    page.get_by_label("Date").fill("2026-03-19")
    press(page, "Show that day")
    assert shows(page, "No lesson was in force")
    follow(page, "Tokens")
    page.get_by_label("Name").fill("builder")
    press(page, "Make a token", "Confirm")
    token = page.locator(".secret").inner_text()
    assert server.send("POST", "/api/v1/prime", token=token).status == 200
    follow(page, "Tokens")
    press(page, "Revoke", "Confirm")
    follow(page, "Back to")
    assert shows(page, "Make one for each")
    assert server.send("POST", "/api/v1/prime", token=token).status == 401


def test_the_demo_shows_the_example_and_nothing_of_yours(page, start_server, world):
    page.goto(start_server(world, "--demo").link)
    follow(page, "shop")
    assert shows(page, "Use pnpm, not npm.") and not world.state.exists()
    assert page.inner_text(".verdict").startswith("!\n1 rule is not working, 1 decision waits")
    follow(page, "pnpm lint")
    assert shows(page, "Written 2026-03-20") and shows(page, "Guard started 2026-04-10")
    assert page.locator(".chart .kept").count() > 10 < page.locator(".chart .broken").count()


def test_a_project_is_called_well_only_while_nothing_is_amiss(page, server, world):
    world.ok("add", "rule", "Use pnpm, not npm", "--promote")
    page.goto(server.link)
    follow(page, "my_app")
    assert "1 lesson loads and nothing needs attention." in page.inner_text(".verdict.good")
    world.write(world.errors, "```\nnever closed\n")
    page.reload()
    assert f"{len(world.json('status')['warnings'])} warning" in page.inner_text(
        ".verdict.attention"
    )


def test_a_page_keeps_the_numbers_of_the_last_listing_in_a_shell(page, server, world):
    world.write(world.memory_md, "- [First](a.md) — gone\n- [Second](b.md) — gone\n")
    assert len(world.json("inbox")["items"]) == 2
    world.ok("inbox", "1", "later")
    page.goto(server.link)
    follow(page, "my_app")
    assert shows(page, "the 1 that you put off")
    world.ok("inbox", "2", "keep")
    assert world.lines() == ["- [First](a.md) — gone"]


def test_bad_settings_leave_the_projects_and_the_search_box(page, server, world):
    world.settings("memory_lessons: [\n")
    page.goto(server.link)
    assert shows(page, "settings.yaml") and shows(page, "my_app")
    assert page.get_by_role("searchbox").count() == 1
