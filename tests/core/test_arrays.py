import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from marscope.core.arrays import NOTHING, ends_of


@given(
    st.integers(1, 40).flatmap(lambda n: st.lists(st.integers(-1, n - 1), min_size=n, max_size=n))
)
def test_links_end_where_following_them_one_by_one_does(links):
    def end(at):
        seen = []
        while links[at] != NOTHING and at not in seen:
            seen.append(at)
            at = links[at]
        return min(seen[seen.index(at) :]) if at in seen else at

    assert ends_of(np.array(links)).tolist() == list(map(end, range(len(links))))
