// As much of a type list as broadcast_compute.h uses: the first entry.
#pragma once

namespace ATVC {
template <typename First, typename... Rest>
struct TypeList {
    using Head = First;
};

template <typename List, int index>
struct TypeListGet {
    static_assert(index == 0, "this companion reads only the first entry");
    using Type = typename List::Head;
};
}  // namespace ATVC
