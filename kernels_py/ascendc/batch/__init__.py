"""Running a stretch of a compiled kernel's register calls as a batch. `run.py` says how."""
