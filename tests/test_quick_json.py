import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evals.rig.home import REPOSITORY
from promoter import quick_json

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(VALUES)
def test_it_writes_and_reads_as_json_does(value):
    text = json.dumps(value)
    assert quick_json.dumps(value) == text
    assert repr(quick_json.loads(f" {text}\r\n")) == repr(json.loads(text))


@pytest.mark.parametrize("text", ["", "{", '{"a" 1}', "[1,]", '"a', "{} {}", "\ufeff{}"])
def test_bad_text_gets_the_error_of_json_though_that_is_not_imported_yet(home, text):
    code = f"from promoter.quick_json import loads; loads({text!a})"
    done = home.run(sys.executable, "-S", "-c", code, cwd=REPOSITORY)
    assert done.stderr.splitlines()[-1].startswith("json.decoder.JSONDecodeError")


def test_what_json_cannot_hold_is_refused():
    with pytest.raises(TypeError, match="set"):
        quick_json.dumps({"a": {1}})
