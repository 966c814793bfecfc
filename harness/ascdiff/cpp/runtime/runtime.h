// The native half of the bridge. Each core runs on a stack of its own, called a fibre, and writes
// records of its calls. Python runs those while the fibre waits, and never on the fibre's stack, so
// an exception simply leaves the fibre where it stands.
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include "ascdiff/records.h"

#define EXPORTED extern "C" __attribute__((visibility("default")))

struct PyObject;

namespace ascdiff {

constexpr int kMaxArguments = 256, kMaxTokens = 512, kMaxRecordWords = 3 * kMaxTokens + 1, kMaxBlocks = 1 << 16;

// Words of records that a run of register calls may fill before Python takes over.
constexpr int kLongestStretch = 1 << 16;

// For a recorded launch of a build that has libraries: a call inside one needs the user's line too.
constexpr int64_t kWithCallers = 2;

struct Range {
    bool has(uint64_t address, uint64_t size = 1) const { return address - start < bytes && size <= bytes - (address - start); }
    uint64_t start, bytes;
};

// What both sides write. ascdiff.backends.source.bridge has the same order.
struct Shared {
    Range memory, tiling;
    int64_t ub_bytes, cores, workspace;
    int64_t fuel;   // Basic blocks that a core may run between two calls.
    int64_t has_own_budget;  // Then only that budget ends a loop that makes calls.
    int64_t batch;  // Words of records after which Python takes over.
    int64_t recorded;  // 0, 1, or kWithCallers.
    int64_t index, ub;
    int64_t blocks_reached;
    int64_t signature;  // Of the record that Python is running.
    uint64_t arguments[kMaxArguments];
    int64_t blocks[kMaxBlocks];
};

struct Library {
    void (*enter)(const uint64_t*);
    uint64_t base;
    Range image, variables;
    char* initial_variables;  // Null if they are to last from launch to launch.
    uint32_t* last_launch_of_block;
    int64_t number;
};

// Code addresses in the kernel's library, from which Python finds a line.
struct Frames {
    static constexpr int kMost = 48;
    void add(uint64_t address)
    {
        for (int i = 0; i < count; ++i) {
            if (addresses[i] == address) return;
        }
        if (count < kMost) addresses[count++] = address;
    }
    uint64_t addresses[kMost];
    int count = 0;
};

struct Watch;

struct Fibre {
    Range stack;
    Place place;
    jmp_buf home, paused;
    int64_t ticks_left;  // In the current window of loops.cpp.
    bool is_watched;
    Watch* watch;
    int64_t sync_alls;      // How many it has passed.
    int64_t dynamic_bytes;  // Of the Unified Buffer, or -1 if the launch does not say.
    static constexpr int kMostArrays = 128;
    int array_count;
    struct { const void* key; void* address; } arrays[kMostArrays];  // Those declared `__ubuf__`.
};

enum Outcome { kGoesOn, kAsks, kPaused, kEnded };

extern Shared shared;
extern Library* library;
extern Fibre* fibre;  // Null unless a kernel's code is running.
extern uint32_t launches;

// False in a program's host code, whose other threads may run beside a launch.
__attribute__((always_inline)) inline bool in_kernel()
{
    const Fibre* running = fibre;
    return running && running->stack.has(uint64_t(__builtin_frame_address(0)));
}

// fibres.cpp
extern PyObject* decoders;  // By signature.
Outcome switch_to(Fibre* next, jmp_buf where);
void leave(Outcome outcome);

// records.cpp
extern int64_t records[], words_written, reply[3], latest_signature;
extern bool record_is_open, reply_is_number;
void await_python();
// As await_reply, but loops.cpp does not take the number for data that the kernel has read.
int64_t await_unwatched_reply();
void begin_record_at(const uint64_t* frames, int count, const char* name);
// For what may come in the middle of an expression, and changes no memory that the kernel has read.
void begin_record_between_calls(const uint64_t* frames, int count, const char* name);
void begin_record_at_caller(const char* name);
// For a record that is no call of the kernel's, and does not end a run of scalar accesses.
void begin_aside(const char* name);
void end_aside();
const Frames& all_frames();
// Ends the launch with a fault. Python puts the number where the message has braces.
[[noreturn]] void stop(const Frames& frames, const char* name, const char* message, int64_t number);

// stretches.cpp
// Runs the register calls from `first` on as a batch, if that pays. The records before `done` have
// then run, and those before `alone` are to run one at a time. Both are null after an exception.
struct Progress { const int64_t *done, *alone; };
Progress run_stretch(const int64_t* first, const int64_t* end);
void forget_traits(int64_t signature);

// loops.cpp
void start_watching(Fibre* started);
void watch_block(uint64_t block, uint64_t frame);
void watch_call(const int64_t* record, int64_t words);
// A thread's access, with how many bytes it reads.
void watch_access(uint64_t address, uint64_t size);
void watch_data(const void* bytes, uint64_t size);

// scalar_runs.cpp
// It is due before each record, and before a core pauses or ends.
void end_scalar_run();
void forget_scalar_run();

// pointers.cpp
struct PointerAccess {
    Range range;
    uint64_t alignment;
    bool is_element;  // Of a tensor, as `tensor(i)` gives it.
    const Frames& frames;
};
void touch_by_pointer(const PointerAccess& access, bool writes);
// Announces the stores that the compiler has not. It is due before each call, and at a core's end.
void settle_pointers();
void forget_pointers();

// host.cpp
void refuse_device_code();
EXPORTED void ascdiff_touch_on_host(uint64_t address, uint64_t size, bool writes);

// guards.cpp
EXPORTED void ascdiff_take_signals();
void prepare_thread();
extern uint64_t elements_marked;

}  // namespace ascdiff
