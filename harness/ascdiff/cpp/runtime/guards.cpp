// What the compiler's instrumentation and the operating system call when a kernel touches memory
// or goes wrong. A crash becomes a last record, so that earlier faults come first.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#include "buffers.h"
#include "threads.h"

namespace ascdiff {

uint64_t elements_marked;

namespace {

// The innermost code addresses on the stack that are in the kernel's library.
Frames frames;
int frames_wanted, depth;

_Unwind_Reason_Code visit(_Unwind_Context* context, void*)
{
    int interrupted = 0;
    uint64_t address = _Unwind_GetIPInfo(context, &interrupted);
    address -= !interrupted;  // A return address may be on the line after its call.
    if (library->image.has(address)) frames.add(address);
    return frames.count < frames_wanted && ++depth < 96 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void unwind(int wanted = Frames::kMost)
{
    frames = Frames();
    frames_wanted = shared.recorded == kWithCallers ? Frames::kMost : wanted;
    depth = 0;
    _Unwind_Backtrace(visit, nullptr);
}

bool unwinding_after_signal;
uint64_t latest_block;

[[noreturn]] void crash(const char* message, int64_t number = 0)
{
    if (!in_kernel()) end_host(message);
    unwind();
    stop(frames, "ascdiff::crash", message, number);
}

// Host code goes on, as it does in its own build. Random number generators overflow on purpose.
void crash_if_kernel(const char* message, int64_t number = 0)
{
    if (in_kernel()) crash(message, number);
}

// Every lane of a warp adds up what it shuffles, and the kernel then drops the sums that hold a filler.
void overflow(const char* message)
{
    if (in_kernel() && !holds_filler()) crash(message);
}

// Raw pointers

// The latest results of `tensor(i)`. One expression may hold several before it uses any.
constexpr uint64_t kMostElements = 16;
Range elements[kMostElements];

bool is_element(uint64_t address, uint64_t size)
{
    for (uint64_t i = 0; i < elements_marked && i < kMostElements; ++i) {
        if (elements[i].has(address, size)) return true;
    }
    return false;
}

__attribute__((noinline)) void touch_elsewhere(uint64_t address, uint64_t size, uint64_t alignment, bool writes,
                                               Caller caller)
{
    __builtin_prefetch(reinterpret_cast<void*>(address));  // It arrives during the checks, and cannot fault.
    if (threads.are_running && size && !record_is_open && thread_touches(address, size, alignment, writes, caller)) return;
    if (!size || library->variables.has(address, size) || Range{uint64_t(fibre), sizeof(Fibre)}.has(address, size)) return;
    if (!writes && (library->image.has(address, size) || shared.tiling.has(address, size))) return;
    if (!is_in_a_memory(address)) {
        if (!writes && is_built_in(address, size)) return;
        if (address < 4096) crash(writes ? "a write through a null pointer" : "a read through a null pointer");
        crash(writes ? "a write through a wild pointer" : "a read through a wild pointer");
    }
    if (record_is_open) return;
    // The access may be inside our header. Only a recorded launch pays to find the user's line then.
    if (shared.recorded) unwind(4);
    else frames.count = 0, frames.add(caller.address);
    touch_by_pointer({{address, size}, alignment, is_element(address, size), frames}, writes);
}

__attribute__((always_inline)) inline void touch(const void* address, uint64_t size, bool writes, uint64_t alignment = 1)
{
    if (!in_kernel()) return ascdiff_touch_on_host(uint64_t(address), size, writes);
    if (!fibre->stack.has(uint64_t(address), size)) return touch_elsewhere(uint64_t(address), size, alignment, writes, CALLER);
    if (writes && threads.are_running && uint64_t(address) >= threads.stack_top) {
        crash("it writes to a variable of the function that started the threads, which a thread cannot reach");
    }
}

// Signals

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
struct sigaction earlier_actions[NSIG];
thread_local bool thread_is_prepared;

void on_signal(int number, siginfo_t* details, void*)
{
    if (!fibre || !thread_is_prepared) {
        // Not a kernel's. It goes to whoever had this signal before.
        sigaction(number, &earlier_actions[number], nullptr);
        raise(number);
        return;
    }
    static const char* message;
    // A smashed stack can make the unwinder fault too. The frames found so far then have to do.
    if (!unwinding_after_signal) {
        message = number == SIGFPE                            ? "a division by zero, or one that overflows"
                  : number == SIGILL || number == SIGTRAP     ? "the kernel trapped"
                  : fibre->stack.has(uint64_t(details->si_addr)) ? "the stack overflowed"
                                                              : "an access through a wild pointer";
        unwinding_after_signal = true;
        unwind();
    }
    unwinding_after_signal = false;
    if (!frames.count) frames.add(latest_block);
    stop(frames, "ascdiff::crash", message, 0);
}

// The compilers agree on how they describe a value to these handlers.
struct Type { uint16_t kind, width_and_sign; };
struct Operation { const char* file; uint32_t line, column; const Type *left, *right; };

int64_t integer(const Type* type, uint64_t bits)
{
    const int unused = 64 - (1 << (type->width_and_sign >> 1));
    return type->width_and_sign & 1 && unused > 0 ? int64_t(bits << unused) >> unused : bits;
}

}  // namespace

void begin_record_at_caller(const char* name)
{
    unwind(6);
    begin_record_at(frames.addresses, frames.count, name);
}

const Frames& all_frames() { return unwind(), frames; }

void mark_element(uint64_t address, uint64_t size) { elements[elements_marked++ % kMostElements] = {address, size}; }

void prepare_thread()
{
    if (thread_is_prepared) return;
    thread_is_prepared = true;
    constexpr size_t bytes = 256 << 10;
    thread_local const stack_t spare{malloc(bytes), 0, bytes};
    sigaltstack(&spare, nullptr);
}

// May be called again, after something else has taken the signals over.
EXPORTED void ascdiff_take_signals()
{
    thread_is_prepared = false;
    for (int number : kSignals) {
        struct sigaction ours{}, earlier;
        ours.sa_sigaction = on_signal;
        // The handler never returns, so it must not leave its signal blocked.
        ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
        sigaction(number, &ours, &earlier);
        if (earlier.sa_sigaction != on_signal) earlier_actions[number] = earlier;
    }
}

EXPORTED void __sanitizer_cov_trace_pc()
{
    if (!in_kernel()) return;
    const uint64_t block = uint64_t(__builtin_return_address(0)) - 1, offset = block - library->base;
    if (uint32_t& last = library->last_launch_of_block[offset / 4]; last != launches) {
        last = launches;
        if (shared.blocks_reached < kMaxBlocks) shared.blocks[shared.blocks_reached++] = library->number << 32 | offset;
    }
    latest_block = block;
    watch_block(block, uint64_t(__builtin_frame_address(0)));
    if (threads.are_running) thread_reaches(block, CALLER.frame);
}

// Both compilers call these only for a type with this alignment. A packed one goes to the N forms.
#define ACCESS_HOOKS(size, alignment)                                                                    \
    EXPORTED void __asan_load##size##_noabort(void* address) { touch(address, size, false, alignment); } \
    EXPORTED void __asan_store##size##_noabort(void* address) { touch(address, size, true, alignment); }
ACCESS_HOOKS(1, 1) ACCESS_HOOKS(2, 2) ACCESS_HOOKS(4, 4) ACCESS_HOOKS(8, 8) ACCESS_HOOKS(16, 8)
EXPORTED void __asan_loadN_noabort(void* address, size_t size) { touch(address, size, false); }
EXPORTED void __asan_storeN_noabort(void* address, size_t size) { touch(address, size, true); }
EXPORTED void __asan_handle_no_return() {}
EXPORTED void __asan_before_dynamic_init() {}
EXPORTED void __asan_after_dynamic_init() {}

EXPORTED void __ubsan_handle_add_overflow() { overflow("undefined behaviour: a signed addition overflows"); }
EXPORTED void __ubsan_handle_sub_overflow() { overflow("undefined behaviour: a signed subtraction overflows"); }
EXPORTED void __ubsan_handle_mul_overflow() { overflow("undefined behaviour: a signed multiplication overflows"); }
EXPORTED void __ubsan_handle_negate_overflow() { overflow("undefined behaviour: a signed negation overflows"); }
EXPORTED void __ubsan_handle_missing_return() { crash("undefined behaviour: this function ends without returning a value"); }
EXPORTED void __ubsan_handle_builtin_unreachable() { crash("undefined behaviour: unreachable code is reached"); }
EXPORTED void __ubsan_handle_divrem_overflow(Operation*, uint64_t, uint64_t divisor)
{
    crash(divisor ? "undefined behaviour: a signed division overflows" : "division by zero");
}
EXPORTED void __ubsan_handle_shift_out_of_bounds(Operation* shift, uint64_t, uint64_t bits)
{
    crash_if_kernel("undefined behaviour: a shift by {} bits", integer(shift->right, bits));
}
EXPORTED void __ubsan_handle_out_of_bounds(Operation* access, uint64_t index)
{
    crash_if_kernel("undefined behaviour: index {} is outside its array", integer(access->right, index));
}

// The linker sends a kernel's calls of these C functions here; ascdiff.cpp.compiler lists them.
EXPORTED void* __wrap_memmove(void* to, const void* from, size_t size)
{
    touch(from, size, false);
    touch(to, size, true);
    return memmove(to, from, size);
}
EXPORTED void* __wrap_memcpy(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
EXPORTED void* __wrap_memset(void* to, int byte, size_t size)
{
    touch(to, size, true);
    return memset(to, byte, size);
}
EXPORTED void __wrap_abort() { crash(in_kernel() ? "the kernel aborts" : "the program aborts"); }
EXPORTED void __wrap_exit(int status)
{
    crash_if_kernel("the kernel calls exit");
    exit(status);
}
EXPORTED void __wrap___assert_fail(const char* condition)
{
    crash_if_kernel("assertion failed");
    end_host("assertion failed: ", condition);
}

}  // namespace ascdiff
