from dataclasses import dataclass
from enum import Enum

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.ingest.dialects import printed
from monitor.ingest.span import CutOff

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


class Kind(Enum):
    USER = "user"


@dataclass
class Message:
    _role: Kind
    parts: tuple
    callback: object


@given(VALUES)
def test_an_object_is_read_as_it_was_printed(value):
    found = printed.read(repr(Message(Kind.USER, (value,), lambda: None)))
    assert found == {"role": "user", "parts": [value], "callback": None}


@given(VALUES, st.data())
def test_any_beginning_of_one_is_cut_off(value, data):
    whole = repr([value])
    with pytest.raises(CutOff):
        printed.read(whole[: data.draw(st.integers(0, len(whole) - 1))])


def test_deep_nesting_is_refused():
    with pytest.raises(CutOff):
        printed.read("[" * 5000 + "]" * 5000)
