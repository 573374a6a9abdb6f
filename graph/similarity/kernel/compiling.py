"""How kernel functions are compiled."""

from typing import Any

from numba import njit

compiled: Any = njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
# For helpers of compiled functions, which need no way in from Python.
helper: Any = njit(error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True, _nrt=False)
inlined: Any = njit(
    error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True, _nrt=False, forceinline=True
)
