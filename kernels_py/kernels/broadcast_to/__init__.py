"""BroadcastToUb from ops-math: broadcasts tile by tile in the registers of an Ascend 950."""
