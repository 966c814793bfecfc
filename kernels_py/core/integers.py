"""C integer arithmetic. Python's integers never wrap, so a port says where its original's do."""

from collections.abc import Iterator


def u8(value: int) -> int:
    return value & 0xFF


def u16(value: int) -> int:
    return value & 0xFFFF


def u32(value: int) -> int:
    return value & 0xFFFF_FFFF


def u64(value: int) -> int:
    return value & 0xFFFF_FFFF_FFFF_FFFF


def i32(value: int) -> int:
    return u32(value + 2**31) - 2**31


def i64(value: int) -> int:
    return u64(value + 2**63) - 2**63


def ceil_div(value: int, divisor: int) -> int:
    return -(-value // divisor)


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def round_down(value: int, multiple: int) -> int:
    return value // multiple * multiple


def batches(total: int, limit: int) -> Iterator[tuple[int, int]]:
    """The start and length of each batch. As in C, counting them divides by `limit`."""
    for index in range(-(-total // limit)):
        start = index * limit
        yield start, min(limit, total - start)
