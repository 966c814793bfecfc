"""Small kernels that put the emulator's assumptions to a card."""
