// A stand-in for libascendcl.so: the documented ABI and call order, over memory that the host
// cannot touch. It is not a card. A launch runs on our emulator, in core.py, at the next wait.
//
// STANDIN_SOC, STANDIN_CORES and STANDIN_CARDS describe the machine. STANDIN_REFUSE=call:code
// makes one call fail. Every call is appended to the file STANDIN_LOG as "pid call argument".
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" int standin_has_driver();  // In libascend_hal.so, whose devlib version says no.

namespace {

constexpr int INVALID_PARAM = 100000, UNINITIALISED = 100001, REPEATED_INIT = 100002;
constexpr int BAD_DEVICE = 107001, NO_CONTEXT = 107002, FOREIGN_STREAM = 107003;
constexpr int NO_MEMORY = 207001, NO_DEVICE = 207004, NO_SOC = 507008, DRIVER_ERROR = 507899;

// Above 4 GiB, so that a truncated pointer is refused.
char *const HEAP = reinterpret_cast<char *>(0x12c000000000);
constexpr size_t HEAP_BYTES = size_t{1} << 30;

bool initialised, streamOpen, faulted;
pid_t owner;
thread_local int device = -1;
char message[256], streamHandle;

// One allocation at a time is all that the adapter needs, so a leak shows at once.
char *block;
size_t blockBytes, allocations;

struct Launch {
    const char *code, *name;
    uint32_t cores;
    int count;
    void *arguments[64];
} pending;

const char *Setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

// The SoC of a preloaded libruntime_camodel.so, which takes the place of every card.
const char *Model() { return static_cast<const char *>(dlsym(RTLD_DEFAULT, "standin_model")); }

int Fail(int code, const char *why)
{
    snprintf(message, sizeof message, "E%d: %s\n", code, why);
    return code;
}

int Enter(const char *call, long argument, bool needsInit, bool needsDevice)
{
    if (FILE *log = fopen(Setting("STANDIN_LOG", "/dev/null"), "a")) {
        fprintf(log, "%d %s %ld\n", getpid(), call, argument);
        fclose(log);
    }
    const char *refused = Setting("STANDIN_REFUSE", "");
    size_t length = strlen(call);
    if (strncmp(refused, call, length) == 0 && refused[length] == ':') {
        return Fail(atoi(refused + length + 1), "refused by the stand-in");
    }
    if (needsInit && !initialised) return Fail(UNINITIALISED, "aclInit has not been called");
    if (needsInit && owner != getpid()) return Fail(DRIVER_ERROR, "called in a forked child");
    if (needsDevice && device < 0) return Fail(NO_CONTEXT, "this thread has no device");
    if (faulted) return Fail(DRIVER_ERROR, "this process has had a device fault");
    return 0;
}

#define ENTER(...) \
    if (int code = Enter(__func__, __VA_ARGS__)) return code

uint32_t VisibleCards()
{
    if (Model()) return 1;
    uint32_t cards = atoi(Setting("STANDIN_CARDS", "1")), visible = 0;
    char *list = getenv("ASCEND_RT_VISIBLE_DEVICES");
    if (!list) return cards;
    while (*list && strtoul(list, &list, 10) < cards) {
        ++visible;
        if (*list++ != ',') break;
    }
    return visible;
}

bool Inside(const void *pointer, size_t count)
{
    auto *start = static_cast<const char *>(pointer);
    return block && start >= block && start + count <= block + blockBytes;
}

struct DeviceAccess {
    DeviceAccess() { mprotect(HEAP, HEAP_BYTES, PROT_READ | PROT_WRITE); }
    ~DeviceAccess() { mprotect(HEAP, HEAP_BYTES, PROT_NONE); }
};

template <typename Function> Function *Python(const char *name)
{
    return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

extern "C" {

int standin_status;
char standin_cause[160];

int aclInit(const char *config)
{
    ENTER(0, false, false);
    if (initialised) return Fail(REPEATED_INIT, "already initialised");
    if (!Model() && !standin_has_driver()) return Fail(NO_SOC, "the SoC cannot be queried");
    if (config) return Fail(INVALID_PARAM, "no such configuration");
    mmap(HEAP, HEAP_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    initialised = true;
    owner = getpid();
    return 0;
}

int aclFinalize()
{
    ENTER(0, true, false);
    initialised = false;
    return device < 0 ? 0 : Fail(INVALID_PARAM, "the device has not been reset");
}

const char *aclGetRecentErrMsg()
{
    static char last[sizeof message];
    strcpy(last, message);
    message[0] = 0;
    return last[0] ? last : nullptr;
}

int aclrtGetDeviceCount(uint32_t *count)
{
    ENTER(0, true, false);
    *count = VisibleCards();
    return *count ? 0 : Fail(NO_DEVICE, "no device is visible");
}

int aclrtSetDevice(int32_t id)
{
    ENTER(id, true, false);
    if (id < 0 || uint32_t(id) >= VisibleCards()) return Fail(BAD_DEVICE, "no such device");
    device = id;
    return 0;
}

int aclrtResetDevice(int32_t id)
{
    ENTER(id, true, true);
    if (id != device || streamOpen || block) return Fail(INVALID_PARAM, "resources are still held");
    device = -1;
    return 0;
}

const char *aclrtGetSocName()
{
    if (device < 0) return nullptr;
    return Model() ? Model() : Setting("STANDIN_SOC", "Ascend910B1");
}

int aclGetDeviceCapability(uint32_t id, int what, int64_t *value)
{
    ENTER(what, true, true);
    if (int(id) != device || what < 0 || what > 1) return Fail(INVALID_PARAM, "no such figure");
    *value = atoi(Setting("STANDIN_CORES", "48")) / (what == 0 ? 2 : 1);
    return 0;
}

int aclrtSetOpExecuteTimeOut(uint32_t seconds) { return Enter(__func__, seconds, true, true); }

int aclrtCreateStream(void **stream)
{
    ENTER(0, true, true);
    streamOpen = true;
    *stream = &streamHandle;
    return 0;
}

int aclrtDestroyStream(void *stream)
{
    ENTER(0, true, true);
    if (stream != &streamHandle || !streamOpen) return Fail(FOREIGN_STREAM, "no such stream");
    streamOpen = false;
    return 0;
}

int aclrtMalloc(void **pointer, size_t size, int policy)
{
    ENTER(size, true, true);
    if (size == 0 || policy < 0 || policy > 2) return Fail(INVALID_PARAM, "bad size or policy");
    if (block || size > HEAP_BYTES / 2) return Fail(NO_MEMORY, "out of memory");
    // Never at the last address, and aligned no better than is promised.
    *pointer = block = HEAP + 4096 * (++allocations % 64) + 64;
    blockBytes = size;
    DeviceAccess access;
    memset(block, 0xcd, size);
    return 0;
}

int aclrtFree(void *pointer)
{
    ENTER(0, true, true);
    if (!pointer || pointer != block) return Fail(INVALID_PARAM, "not allocated");
    block = nullptr;
    return 0;
}

// Like the real one, this does not wait for the stream.
int aclrtMemcpy(void *to, size_t room, const void *from, size_t count, int kind)
{
    ENTER(kind, true, true);
    bool valid = (kind == 1 && Inside(to, count)) || (kind == 2 && Inside(from, count));
    if (!valid || count > room) return Fail(INVALID_PARAM, "bad copy");
    DeviceAccess access;
    memcpy(to, from, count);
    return 0;
}

int aclrtSynchronizeStreamWithTimeout(void *stream, int32_t milliseconds)
{
    ENTER(milliseconds, true, true);
    if (stream != &streamHandle || !streamOpen) return Fail(FOREIGN_STREAM, "no such stream");
    if (milliseconds == 0 || milliseconds < -1) return Fail(INVALID_PARAM, "bad time limit");
    if (!pending.name) return 0;

    char script[512];
    snprintf(script, sizeof script,
             "import os, site; site.addsitedir(os.environ['STANDIN_TESTS']); "
             "import support.standin.core as core; core.run(%p, %p, %zu, %p, %p)",
             static_cast<void *>(&pending), static_cast<void *>(block), blockBytes,
             static_cast<void *>(&standin_status), static_cast<void *>(standin_cause));
    DeviceAccess access;
    int lock = Python<int()>("PyGILState_Ensure")();
    if (Python<int(const char *, void *)>("PyRun_SimpleStringFlags")(script, nullptr)) abort();
    Python<void(int)>("PyGILState_Release")(lock);
    pending.name = nullptr;
    faulted = standin_status != 0;
    return faulted ? Fail(standin_status, standin_cause) : 0;
}

// What the stand-in compiler turns `<<<>>>` into. Like the real stub, it can only print.
void standin_launch(const char *deviceCode, const char *name, const char *architecture,
                    uint32_t cores, void *stream, int count, void **arguments)
{
    int code = Enter("launch", cores, true, true);
    bool is950 = !code && strncmp(aclrtGetSocName(), "Ascend950", 9) == 0;
    bool fits = is950 == (strcmp(architecture, "dav-3510") == 0);
    if (code || !fits || stream != &streamHandle || cores < 1 || cores > 65535 || pending.name) {
        printf("[ERROR] [AscPlugin] %s: kernel launch failure!\n", name);
        return;
    }
    pending = {deviceCode, name, cores, count, {}};
    memcpy(pending.arguments, arguments, count * sizeof *arguments);
}

}  // extern "C"
