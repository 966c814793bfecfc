"""A pure-Python emulator of the Ascend AI Core, the AscendC API on it, and ported kernels."""
