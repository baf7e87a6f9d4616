import subprocess
import sys
from pathlib import Path

SCRIPT = """
from threadpoolctl import threadpool_info
from core.stats.sweep import in_parallel
list(in_parallel(abs, [1, 2]))
import scipy.special
list(in_parallel(abs, [1, 2]))
print(max((each["num_threads"] for each in threadpool_info()), default=1))
"""


def test_a_blas_that_loads_late_is_kept_to_one_thread_too():
    root = Path(__file__).parents[3]
    assert int(subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=root)) == 1
