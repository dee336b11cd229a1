import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

from tower_tui.engine.sessions.snapshot_patch import difference, patched
from tower_tui.model.state import Job, Phase, State

VALUES = st.recursive(
    st.none() | st.integers(2, 4),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(VALUES, VALUES)
def test_a_patch_makes_the_new_value_of_the_old(old, new):
    assert patched(old, difference(old, new)) == new


def test_one_changed_job_of_many_travels_alone_and_the_others_stay_the_same_objects():
    jobs = {f"T{number}": Job(f"T{number}") for number in range(1000)}
    old, new = State("PLAN-001", "", jobs=jobs), State("PLAN-001", "", jobs=jobs | {"T7": Job("T7", Phase.DONE)})
    sent = pickle.dumps(difference(old, new))
    received = patched(old, pickle.loads(sent))
    assert received == new and received.jobs["T8"] is jobs["T8"] and len(sent) < 1000
