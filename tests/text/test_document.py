import pytest

from promoter.text.document import decode
from tests.entries import error


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_text_is_read_and_written_back_byte_for_byte(encoding, mark):
    text = f"{mark}# 错误 😀\r\n"
    document = decode(text.encode(encoding))
    assert (document.text, document.encode()) == (text, text.encode(encoding))


def test_a_journal_that_does_not_decode_is_named_with_the_cause(world):
    data = error().encode("utf-16") + b"x"
    world.write(world.errors, data)
    (warning,) = world.json("apply")["warnings"]
    assert "UTF-16-LE but does not decode (truncated data)" in warning["message"]
    assert "does not decode" in world.refused("add", "error", "Another")
    assert world.errors.read_bytes() == data
