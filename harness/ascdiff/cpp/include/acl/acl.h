// The part of ACL that a kernel's test program uses. ascdiff.execute.acl says what each call does.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../ascdiff/half_bits.h"
#include "../ascdiff/host.h"

using aclError = int;
using aclFloat16 = uint16_t;
using aclrtContext = void*;
using aclrtEvent = void*;
using aclrtStream = void*;

constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_RT_SUCCESS = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000, ACL_ERROR_UNINITIALIZE = 100001, ACL_ERROR_REPEAT_INITIALIZE = 100002;
constexpr aclError ACL_ERROR_INVALID_FILE = 100003, ACL_ERROR_BAD_ALLOC = 200000, ACL_ERROR_FAILURE = 500001;
constexpr aclError ACL_ERROR_RT_PARAM_INVALID = 107000, ACL_ERROR_RT_INVALID_DEVICEID = 107001;
constexpr aclError ACL_ERROR_RT_CONTEXT_NULL = 107002, ACL_ERROR_RT_STREAM_CONTEXT = 107003;
constexpr aclError ACL_ERROR_RT_FEATURE_NOT_SUPPORT = 207000, ACL_ERROR_RT_MEMORY_ALLOCATION = 207001;

constexpr uint32_t ACL_EVENT_SYNC = 1, ACL_EVENT_CAPTURE_STREAM_PROGRESS = 2, ACL_EVENT_TIME_LINE = 8;
constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1, ACL_STREAM_FAST_SYNC = 2;

enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtStreamStatus { ACL_STREAM_STATUS_COMPLETE, ACL_STREAM_STATUS_NOT_READY };
enum aclrtEventRecordedStatus { ACL_EVENT_RECORDED_STATUS_NOT_READY, ACL_EVENT_RECORDED_STATUS_COMPLETE };
enum aclrtMemAttr { ACL_DDR_MEM, ACL_HBM_MEM };
enum aclrtDevResLimitType { ACL_RT_DEV_RES_CUBE_CORE, ACL_RT_DEV_RES_VECTOR_CORE };
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_MEMCPY_DEFAULT
};
enum aclrtDevAttr {
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101, ACL_DEV_ATTR_CUBE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
    ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE = 301
};
enum aclDataType {
    ACL_DT_UNDEFINED = -1, ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8, ACL_INT16 = 6, ACL_UINT16, ACL_UINT32,
    ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL, ACL_BF16 = 27
};

// After the parameters come those that matter here. A program may take a call's address.
#define ASCDIFF_ACL(name, parameters, ...) inline aclError name parameters { return ascdiff::host(#name, ##__VA_ARGS__); }

ASCDIFF_ACL(aclInit, (const char*))
ASCDIFF_ACL(aclFinalize, ())
ASCDIFF_ACL(aclrtGetLastError, (aclrtLastErrLevel))
ASCDIFF_ACL(aclrtPeekAtLastError, (aclrtLastErrLevel))
inline const char* aclGetRecentErrMsg() { return reinterpret_cast<const char*>(ascdiff::host("aclGetRecentErrMsg")); }

ASCDIFF_ACL(aclrtSetDevice, (int32_t device), device)
ASCDIFF_ACL(aclrtResetDevice, (int32_t device), device)
ASCDIFF_ACL(aclrtResetDeviceForce, (int32_t device), device)
ASCDIFF_ACL(aclrtSynchronizeDevice, ())
ASCDIFF_ACL(aclrtSynchronizeDeviceWithTimeout, (int32_t))
ASCDIFF_ACL(aclrtGetDevice, (int32_t* device), device)
ASCDIFF_ACL(aclrtGetDeviceCount, (uint32_t* count), count)
ASCDIFF_ACL(aclrtGetDeviceInfo, (uint32_t device, aclrtDevAttr attribute, int64_t* value), device, attribute, value)
ASCDIFF_ACL(aclrtGetResInCurrentThread, (aclrtDevResLimitType kind, uint32_t* count), kind, count)
ASCDIFF_ACL(aclrtGetRunMode, (aclrtRunMode* mode), mode)
ASCDIFF_ACL(aclrtGetMemInfo, (aclrtMemAttr, size_t* free, size_t* total), free, total)
inline const char* aclrtGetSocName() { return reinterpret_cast<const char*>(ascdiff::host("aclrtGetSocName")); }
// The emulator ends a hang by counting, and not by the clock.
inline aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }
inline aclError aclrtSetOpWaitTimeout(uint32_t) { return ACL_SUCCESS; }

ASCDIFF_ACL(aclrtCreateContext, (aclrtContext* context, int32_t device), context, device)
ASCDIFF_ACL(aclrtDestroyContext, (aclrtContext context), context)
ASCDIFF_ACL(aclrtSetCurrentContext, (aclrtContext context), context)
ASCDIFF_ACL(aclrtGetCurrentContext, (aclrtContext* context), context)

ASCDIFF_ACL(aclrtCreateStream, (aclrtStream* stream), stream)
ASCDIFF_ACL(aclrtCreateStreamWithConfig, (aclrtStream* stream, uint32_t, uint32_t), stream)
ASCDIFF_ACL(aclrtDestroyStream, (aclrtStream stream), stream)
ASCDIFF_ACL(aclrtSynchronizeStream, (aclrtStream stream), stream)
ASCDIFF_ACL(aclrtSynchronizeStreamWithTimeout, (aclrtStream stream, int32_t), stream)
ASCDIFF_ACL(aclrtStreamQuery, (aclrtStream stream, aclrtStreamStatus* status), stream, status)
ASCDIFF_ACL(aclrtStreamWaitEvent, (aclrtStream stream, aclrtEvent event), stream, event)

ASCDIFF_ACL(aclrtCreateEvent, (aclrtEvent* event), event)
ASCDIFF_ACL(aclrtCreateEventWithFlag, (aclrtEvent* event, uint32_t), event)
ASCDIFF_ACL(aclrtCreateEventExWithFlag, (aclrtEvent* event, uint32_t), event)
ASCDIFF_ACL(aclrtDestroyEvent, (aclrtEvent event), event)
ASCDIFF_ACL(aclrtRecordEvent, (aclrtEvent event, aclrtStream stream), event, stream)
ASCDIFF_ACL(aclrtResetEvent, (aclrtEvent event, aclrtStream stream), event, stream)
ASCDIFF_ACL(aclrtSynchronizeEvent, (aclrtEvent event), event)
ASCDIFF_ACL(aclrtSynchronizeEventWithTimeout, (aclrtEvent event, int32_t), event)
ASCDIFF_ACL(aclrtQueryEventStatus, (aclrtEvent event, aclrtEventRecordedStatus* status), event, status)
ASCDIFF_ACL(aclrtEventElapsedTime, (float* ms, aclrtEvent start, aclrtEvent end), ms, start, end)

ASCDIFF_ACL(aclrtMalloc, (void** memory, size_t size, aclrtMemMallocPolicy), memory, size)
ASCDIFF_ACL(aclrtMallocAlign32, (void** memory, size_t size, aclrtMemMallocPolicy), memory, size)
ASCDIFF_ACL(aclrtMallocHost, (void** memory, size_t size), memory, size)
ASCDIFF_ACL(aclrtFree, (void* memory), memory)
ASCDIFF_ACL(aclrtFreeWithDevSync, (void* memory), memory)
ASCDIFF_ACL(aclrtFreeHost, (void* memory), memory)
ASCDIFF_ACL(aclrtFreeHostWithDevSync, (void* memory), memory)

ASCDIFF_ACL(aclrtMemset, (void* to, size_t room, int32_t byte, size_t size), to, room, byte, size)
ASCDIFF_ACL(aclrtMemsetAsync, (void* to, size_t room, int32_t byte, size_t size, aclrtStream stream), to, room, byte, size, stream)
ASCDIFF_ACL(aclrtMemcpy, (void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind kind), to, room, from, size, kind)
ASCDIFF_ACL(aclrtMemcpyAsync, (void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind kind, aclrtStream stream),
            to, room, from, size, kind, stream)
ASCDIFF_ACL(aclrtMemcpy2d, (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t rows, aclrtMemcpyKind),
            to, to_pitch, from, from_pitch, width, rows)
ASCDIFF_ACL(aclrtMemcpy2dAsync,
            (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t rows, aclrtMemcpyKind, aclrtStream stream),
            to, to_pitch, from, from_pitch, width, rows, stream)
#undef ASCDIFF_ACL

inline aclFloat16 aclFloatToFloat16(float value) { return ascdiff::round_to_16_bits(value, 10); }
inline float aclFloat16ToFloat(aclFloat16 value) { return ascdiff::widen_half(value); }
