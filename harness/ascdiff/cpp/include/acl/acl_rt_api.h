// The overloads that ACL adds for C++, which need no casts.
#pragma once

#include "acl.h"

template <typename T> aclError aclrtMalloc(T** memory, size_t size, aclrtMemMallocPolicy policy = ACL_MEM_MALLOC_HUGE_FIRST)
{
    return ::aclrtMalloc(reinterpret_cast<void**>(memory), size, policy);
}
template <typename T> aclError aclrtMallocHost(T** memory, size_t size) { return ::aclrtMallocHost(reinterpret_cast<void**>(memory), size); }
