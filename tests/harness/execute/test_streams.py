from hypothesis import given
from hypothesis import strategies as st

from ascdiff.execute.streams import Use
from kernels_py.core.regions import bursts_of

small = st.integers(1, 6)
regions = st.lists(
    st.builds(bursts_of, st.none(), st.integers(0, 60), small, small, st.integers(1, 12)),
    min_size=1,
    max_size=4,
)


def bytes_of(regions):
    return {int(address) for region in regions for address in region.addresses()}


@given(regions, regions)
def test_two_uses_conflict_at_the_lowest_byte_that_they_share(read, written):
    shared = min(bytes_of(read) & bytes_of(written), default=None)
    assert Use(None, read, False).first_shared(Use(None, written, True)) == shared
