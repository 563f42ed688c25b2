"""Every action in a real Chromium, under an outside edit, reload, two tabs, two clicks and Back."""

import pytest

from tests.web.browser import chromium
from tests.web.form_cases import BY_HAND, CASES
from tests.web.form_site import running_site

# The second click comes while the first one's answer is on its way.
TWO_CLICKS = "button => { button.click(); setTimeout(() => button.click(), 15) }"


@pytest.fixture(scope="module")
def site(tmp_path_factory, shared_cache):
    with running_site(tmp_path_factory.mktemp("site"), shared_cache) as site:
        yield site


@pytest.fixture(scope="module")
def tabs(site):
    with chromium(site.folder) as browser:
        context = browser.new_context()
        context.set_default_timeout(20_000)
        tabs = context.new_page(), context.new_page()
        for tab in tabs:
            tab.goto(site.link)
        yield tabs


def press(tab, site, action, fields):
    """The pages' own button, put on the page that the tab is on."""
    from promoter.web.rendering import TEMPLATES

    forms = TEMPLATES.get_template("forms.html").make_module({"here": site.here, "csrf": site.csrf})
    html = str(forms.button(action, "Press", {**fields, "action": action}))
    if action in ("add", "revoke"):
        html = html.replace(f"{site.here}/do/{action}", "/tokens")
    with tab.expect_navigation():
        tab.evaluate(
            "html => { document.body.innerHTML = html; document.querySelector('button').click() }",
            html,
        )


def confirm(tab, clicks="button => button.click()"):
    tab.eval_on_selector("button:text-is('Confirm')", clicks)
    tab.locator("a:text('Back to')").wait_for()


def seen(tab):
    """The heading, all the words, and whether there is something to confirm."""
    return tab.evaluate(
        "[document.querySelector('h1').innerText, document.querySelector('main').innerText,"
        " [...document.querySelectorAll('button')].some(one => one.innerText == 'Confirm')]"
    )


@pytest.mark.parametrize("name", CASES)
def test_an_action_happens_once_and_only_as_it_was_shown(site, tabs, name):
    case, (one, other), world = CASES[name], tabs, site.world
    site.load("empty")
    fields = case.prepare(world)
    site.save("prepared")
    before = site.state()
    start = "/tokens" if name.startswith("token") else f"{site.here}/names/a?page=1"

    one.goto(site.url + start)
    press(one, site, case.action, fields)
    question, asked, can_confirm = seen(one)
    assert (case.asks in asked, question[-1], can_confirm) == (True, "?", True), asked
    one.reload()
    assert (seen(one)[1], site.state()) == (asked, before)

    case.edit(world)
    edited = site.state()
    confirm(one)
    heading, said, can_confirm = seen(one)
    assert (heading, can_confirm, site.state()) == ("That was not done", False, edited)
    if BY_HAND in str(edited):
        assert BY_HAND in said or "It waits no more" in said, said

    site.load("prepared")
    for tab in tabs:
        press(tab, site, case.action, fields)
    confirm(one, TWO_CLICKS)
    heading, told, _ = seen(one)
    after = site.state()
    assert (heading, after[0] - before[0], bool(case.is_done(world))) == ("Done", case.runs, True)
    report = one.locator("section > p:not(.caveat)").first.inner_text()
    assert report not in asked

    one.reload()
    assert seen(one)[1] == told
    assert one.get_by_role("link", name="Back to").get_attribute("href") == start
    one.go_back()
    heading, said, can_confirm = seen(one)
    assert (heading, report in said, can_confirm) == ("Done already", True, False)
    confirm(other)
    assert seen(other)[1].partition("Back to")[0] == told.partition("Back to")[0]

    press(other, site, case.action, fields)
    heading, said, can_confirm = seen(other)
    assert not (can_confirm and heading == question), said
    assert site.state() == after
