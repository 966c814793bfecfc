// SIMT thread blocks. threads.cpp runs the threads, thread_accesses.h checks what they touch,
// and thread_fences.cpp follows what they hand over with fences and flags.
//
// Threads take turns on their core's stack. One that has to wait copies its part of the stack away,
// so every guard of a core holds for its threads too. ascdiff.backends.source.threads is the other half.
#pragma once

#include "ascdiff/simt/runtime.h"
#include "runtime.h"

namespace ascdiff {

constexpr uint32_t kMostThreads = 2048, kWarp = 32;

// What both sides write. ascdiff.backends.source.threads has the same order.
struct ThreadsShared {
    int64_t thread;  // The one whose turn it is, or -1.
    int64_t polls;   // Whether the last turn ended with a thread reading one global address again and again.
    int64_t epoch;   // Of the block's core, as kernels_py.core.pipes counts them.
    // If that core has used flags between cores: for each core, the last epoch whose blocks have ended.
    const int64_t* finished;
    Range window;
    int64_t states, space;
    int64_t runs, run_count, run_bytes;
    uint64_t filler;  // What a shuffle gets from a lane that is not active.
};

// A code address, and the frame of its function.
struct Caller { uint64_t address, frame; };
#define CALLER Caller{uint64_t(__builtin_return_address(0)) - 1, *static_cast<uint64_t*>(__builtin_frame_address(0))}

// It advances when a block starts, and at each barrier, warp call, fence and write of a flag. A launch starts at 1.
using Time = uint32_t;

// What orders a thread's accesses against those of others.
struct Orders {
    Time met_warp, fenced;  // When each last happened.
    uint32_t seen;          // The flags that it knows of, as thread_fences.cpp numbers them. Zero for none.
};

struct Use {
    Time time;  // Zero for none.
    uint16_t thread : 15, is_flag : 1;  // A flag is a thread's first store after a fence, or any atomic call after one.
    uint16_t site;
};

struct Block {
    Time started, passed_barrier;
    int64_t core, epoch;
    int64_t sync_alls;  // How many its core had passed.
};

struct Threads {
    bool are_running;
    Time clock;
    Block block;
    uint64_t stack_top;  // The threads' own frames lie below.
    int64_t work_left;
    int64_t repeats;     // How many accesses in a row have only read again what the block had read.
    bool follows_fence;  // Whether the thread has not stored since its last fence.
    Orders orders[kMostThreads];
};

extern ThreadsShared threads_shared;
extern Threads threads;

// threads.cpp
void forget_threads();
void show_block_index(const Place& place);
bool is_built_in(uint64_t address, uint64_t size);
// Whether the running thread may be working on a value from a lane that was not active.
bool holds_filler();
void thread_reaches(uint64_t block, uint64_t frame);
// Gives the other threads a turn, since this one may be waiting for them.
void let_others_run();
Frames frames_of(Caller caller, int most = Frames::kMost);

// thread_accesses.cpp
void forget_accesses();
void begin_accesses();
// False if the address is in neither global memory nor the Unified Buffer.
bool thread_touches(uint64_t address, uint64_t size, uint64_t alignment, bool writes, Caller caller);
void settle_turn();
void hand_over_accesses();

// thread_fences.cpp. A flag is known by its address.
void forget_fences();
void add_fence(bool orders_cores);
bool is_after_fence();
void write_flag(uint64_t address);
void read_flag(uint64_t address, uint16_t site);
// What one of these threads has seen, all know once they have met.
void share_seen(uint32_t first, uint32_t end, uint32_t lanes = ~0u);
// Whether a fence follows that use, and the running thread has seen a flag that was written after the fence.
bool is_handed_over(Use earlier, int64_t core);
// Whether anything has been handed over by this flag, or by one that this line reads.
bool has_served(uint64_t address, uint16_t site);

// Memory is not checked for running out anywhere else, so these end the launch if it does.
void* zeroed(uint64_t bytes);
void* resized(void* old, uint64_t bytes);

template <typename T> struct List {
    void add(const T& item)
    {
        if (count == capacity) items = static_cast<T*>(resized(items, sizeof(T) * (capacity = 2 * capacity + 1)));
        items[count++] = item;
    }
    T* begin() const { return items; }
    T* end() const { return items + count; }
    T* items;
    uint64_t count, capacity;
};

template <typename... Numbers> void tell_python(const Frames& frames, const char* name, Numbers... numbers)
{
    begin_record_at(frames.addresses, frames.count, name);
    (emit(kSigned, nullptr, int64_t(numbers)), ...);
    await_python();
}

}  // namespace ascdiff
