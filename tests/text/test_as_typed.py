import pytest

from promoter.text.inert import as_typed, inert


@pytest.mark.parametrize(
    "typed",
    [
        "Never paste <img src=x> or <b>this</b>",
        "Write &lt; for a less-than sign, and a&lt;b too",
        "Write `&lt;div&gt;` or &lt;a&gt; in the feed",
        "#include <stdio.h> comes first",
        "> marks a quotation",
        "Keep <!-- markers --> and `<a href>`",
        r"Match with \#tag and @path",
    ],
)
def test_it_gives_back_what_was_typed(typed):
    assert as_typed(inert(typed)) == typed


def test_also_after_a_title_or_inside_a_message():
    rule = inert("#include it")
    assert as_typed(f'Headers: {rule}, "{rule}"') == 'Headers: #include it, "#include it"'
