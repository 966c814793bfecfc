"""The values of a tensor. They use only integer hashes and IEEE-exact operations."""
