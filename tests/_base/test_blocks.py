"""Long arrays go through in blocks and threads, and must come out as short ones do."""

import subprocess
import sys

import numpy as np
import pytest

from ifkit import IFP, distance, ifwa
from ifkit._base import blocks
from tests.support import PAPER, is_valid, random_pairs

ROWS = [2 * blocks.LEAST_SHARE // 7 + 5, 5 * blocks.BLOCK // 7 + 5]


@pytest.mark.parametrize("rows", ROWS)
def test_operations_on_long_arrays(rows):
    a, b = random_pairs(0, rows, 7), random_pairs(1, rows, 7)
    turned = IFP(*(np.asfortranarray(x) for x in (b.mu, b.nu)))[::-1][::-1]
    for result, name in [(a + turned, "strongly_optimistic"), (a @ b, "average")]:
        expected = PAPER[name](a.mu, a.nu, b.mu, b.nu)
        np.testing.assert_allclose((result.mu, result.nu), expected, atol=1e-15)
        assert is_valid(result)
    assert np.array_equal((a & b).nu, np.maximum(a.nu, b.nu))
    gaps = np.stack([a.mu - b.mu, a.nu - b.nu, a.pi - b.pi])
    np.testing.assert_allclose(distance(a, b), np.linalg.norm(gaps, axis=0) / 2**0.5)
    for axis in (0, 1):
        expected = np.prod(a.nu ** (1 / a.shape[axis]), axis)
        np.testing.assert_allclose(ifwa(a, axis=axis).nu, expected)


@pytest.mark.parametrize("bad", [np.nan, -0.1, 0.9, np.inf])
def test_one_bad_pair_in_the_last_block(bad):
    nu = np.full(3 * blocks.BLOCK + 1, 0.2)
    nu[-1] = bad
    with pytest.raises(ValueError, match=f"at index {len(nu) - 1}"):
        IFP(0.5, nu)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    program = """
import multiprocessing, numpy as np, ifkit
def least(_):
    half = ifkit.IFP(np.full(500_000, 0.5), 0.5)
    return float((half + half).mu.min())
print(least(0), *multiprocessing.get_context("fork").Pool(2).map(least, [1, 2]))
"""
    output = subprocess.check_output([sys.executable, "-c", program], timeout=60)
    assert output.split() == [b"0.75"] * 3


def test_long_arrays_work_while_python_is_closing():
    program = """
import atexit, numpy as np, ifkit
half = ifkit.IFP(np.full(500_000, 0.5), 0.5)
atexit.register(lambda: print((half + half).mu.min()))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"0.75"
