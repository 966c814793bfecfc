"""Small kernels that test the emulator's assumptions on a card."""
