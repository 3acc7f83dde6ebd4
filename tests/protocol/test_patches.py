import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from d6table_protocol.patches import apply, diff

leaves = st.integers(0, 3) | st.text("ab", max_size=1) | st.lists(st.integers(0, 1), max_size=2)
values = st.recursive(leaves, lambda inner: st.dictionaries(st.sampled_from("abc"), inner), max_leaves=10)
states = st.dictionaries(st.sampled_from("abc"), values)


@given(states, states)
def test_a_diff_takes_one_state_to_the_other_and_changes_neither(before, after):
    kept = copy.deepcopy(before)
    assert apply(before, diff(before, after)) == after
    assert before == kept
    assert (diff(before, after) == {}) == (before == after)


@pytest.mark.parametrize(
    ("target", "patch", "result"),
    [
        pytest.param({"a": {"b": 1, "c": 2}}, {"a": {"b": None}}, {"a": {"c": 2}}, id="nil removes"),
        pytest.param({"a": [1, 2]}, {"a": [3]}, {"a": [3]}, id="a list replaces"),
        pytest.param({"a": 1}, {"a": {"b": {"c": None}}}, {"a": {"b": {}}}, id="a map over a scalar starts empty"),
    ],
)
def test_merging(target, patch, result):
    assert apply(target, patch) == result
