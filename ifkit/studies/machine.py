"""Start Keras in the precision that suits the machine."""

import shutil
import subprocess
from functools import cache
from typing import Any

import cpuinfo

from ifkit._base.extras import needs_extra
from ifkit._base.logs import backend, fast_convolutions


def start_keras(seed: int) -> str:
    """Clear and seed Keras, and return the precision in which it will compute."""
    fast_convolutions()
    with needs_extra("networks"):
        import keras

    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
    keras.config.set_dtype_policy(_precision())
    return _precision()


@cache
def processor() -> dict[str, Any]:
    """Return what py-cpuinfo knows of the processor, which takes it a second."""
    return cpuinfo.get_cpu_info()


@cache
def gpus() -> list[str]:
    """Return the names of the machine's NVIDIA cards."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return [] if answer.returncode else answer.stdout.splitlines()


@cache
def _precision() -> str:
    """Use 16 bits where there are instructions for them: they save a third."""
    if backend() == "tensorflow":
        flags = processor().get("flags", [])
        native = bool({"avx512_bf16", "amx_bf16"} & set(flags))
    else:
        native = bool(gpus())
    return "mixed_bfloat16" if native else "float32"
