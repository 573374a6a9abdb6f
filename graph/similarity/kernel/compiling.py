"""How kernel functions are compiled."""

from functools import partial
from typing import Any

from numba import njit

_jit: Any = partial(njit, error_model="numpy", no_cfunc_wrapper=True)
compiled = _jit(cache=True, nogil=True)
# For helpers of compiled functions, which need no way in from Python.
helper = _jit(no_cpython_wrapper=True, _nrt=False)
inlined = _jit(no_cpython_wrapper=True, _nrt=False, forceinline=True)
