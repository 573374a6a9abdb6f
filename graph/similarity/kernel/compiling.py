"""How kernel functions are compiled."""

from typing import Any

import numba


def _jit(**options: Any) -> Any:
    options.update(error_model="numpy", no_cfunc_wrapper=True)
    return numba.njit(**options)


compiled = _jit(cache=True, nogil=True)
# For helpers of compiled functions, which need no way in from Python.
helper = _jit(no_cpython_wrapper=True, _nrt=False)
inlined = _jit(no_cpython_wrapper=True, _nrt=False, forceinline=True)
