"""Anole serves every call that it can, and the random cases are the same in each run."""

import os

import hypothesis

os.environ["ANOLE_PYTHON_MIN"] = "0"
os.environ["JAX_ENABLE_X64"] = "1"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

hypothesis.settings.register_profile(
    "anole",
    max_examples=int(os.environ.get("ANOLE_TEST_CASES", 60)),
    derandomize=True,
    database=None,
    deadline=None,
    # Ranks must make the same calls, so none may go on to shrink its own failure.
    phases=[hypothesis.Phase.generate],
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("anole")
