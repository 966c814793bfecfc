"""A stand-in CANN toolkit, which the NPU back end uses unchanged. Its results are the emulator's.

The worker imports this package, so it stays empty.
"""
