from hypothesis import given
from hypothesis import strategies as st

from promoter.store.edit import REWRITTEN, edit_between
from promoter.text.document import Document, Splice

TEXTS = st.lists(st.sampled_from([*(f"{c}\n" for c in "abcdefgh"), "\n", "a\r\n", "z"])).map(
    "".join
)


@given(TEXTS, TEXTS)
def test_an_edit_leads_from_one_text_to_the_other_and_back(before, after):
    after += "last"
    edit = edit_between("file", REWRITTEN, Document(before), after)
    assert Document(before).spliced(edit.splices).text == after
    assert Document(after).spliced(edit.reversed().splices).text == before


def test_a_moved_line_is_all_that_changes():
    edit = edit_between("file", REWRITTEN, Document("a\nb\nc\nd\n"), "d\na\nb\nc\n")
    assert edit.splices == (Splice(0, "", "d\n"), Splice(6, "d\n", ""))
