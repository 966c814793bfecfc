import pytest

from ascdiff.cpp.launches import with_launches, without_launches


@pytest.mark.parametrize(
    ("before", "callee"),
    [
        ("", "add"),
        ("if (a < b) ", "add"),
        ("else ", "::ops::add<float, 2>"),
        ("return ", "add<std::pair<int, int>, (N > 2)> "),
        ("", "NAME(half, int)"),
        ("", "add<float, 1 << 6>"),
        ("if (a) ", "all->ops.kernels[i + 1]"),
        ("if (a) ", "(*pointer)"),
        ("", "Ops<half>::add"),
        ("{ ", "(add<int, 1>)"),
        ("f(); \\\n", "name##_kernel ## type"),
    ],
)
def test_only_the_launch_goes(before, callee):
    assert without_launches(f"{before}{callee}<<<n >> 1, 0, s>>>(x);") == f"{before}(void)(0, x);"


@pytest.mark.parametrize("rewrite", [with_launches, without_launches])
def test_lines_keep_their_numbers(rewrite):
    rewritten = rewrite("add<\nint><<<1,\n0>>>\n(\n); last")
    assert "<<<" not in rewritten
    assert rewritten.splitlines()[4].endswith("; last")


@pytest.mark.parametrize(
    "text",
    ['puts("a<<<1>>>(x)");', 'R"(a<<<1>>>("x"))";', "friend T operator<<<A<B<C>>>(T, U);"],
)
def test_what_only_looks_like_a_launch_stays(text):
    assert with_launches(text) == text
