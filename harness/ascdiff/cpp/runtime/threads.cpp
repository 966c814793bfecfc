// Runs a block's threads in turn, each until it ends or has to wait for others.
#include <stdlib.h>
#include <string.h>

#include "threads.h"

#define SHARED __attribute__((visibility("default")))

namespace ascdiff {

ThreadsShared threads_shared;
Threads threads;

// The built-in variables. ascdiff/simt/blocks.h gives them their names.
extern "C" { SHARED Extent ascdiff_thread_index, ascdiff_block_size, ascdiff_block_index, ascdiff_grid_size; }

namespace {

// In basic blocks. A step is about as much work as a call through Python.
constexpr int64_t kWorkOfStep = 512, kWorkOfBatch = 256 * kWorkOfStep;
constexpr int kDeepest = 16;

enum State : uint8_t { kNew, kReady, kYielding, kLooping, kAtWarpCall, kAtBarrier, kDone };

// The calls that led to a place in the code, outermost first. At -O0 addresses follow the source.
struct Position {
    int compare(const Position& other) const
    {
        for (int i = 0; i < depth && i < other.depth; ++i) {
            if (addresses[i] != other.addresses[i]) return addresses[i] < other.addresses[i] ? -1 : 1;
        }
        return depth - other.depth;
    }
    Frames frames() const
    {
        Frames found;
        for (int i = depth; i--;) {
            if (library->image.has(addresses[i])) found.add(addresses[i]);
        }
        return found;
    }
    int depth;
    uint64_t addresses[kDeepest];
};

struct Activation { uint64_t frame, returns_to, last_block; };

// What is kept of a thread while it waits.
struct Waiting {
    jmp_buf at;
    char* stack;
    uint64_t bytes, capacity, value;
    bool follows_fence;
    Position position;
    int depth;
    Activation calls[kDeepest];
};

// A Fibre has the same, for loops.cpp.
struct Watched {
    int64_t ticks_left;
    bool is_watched;
    Watch* watch;
};

State states[kMostThreads];
Waiting waiting[kMostThreads];
Lanes warps[kMostThreads / kWarp];
// The lanes of each warp that have had a filler, even at second hand: so far, and when it last met.
struct { uint32_t now, at_meeting; } filled[kMostThreads / kWarp];
uint32_t count, current;
ThreadRules rules;
void (*body)(const void*);
const void* closure;
Frames called_at;
uint64_t control;
bool has_bound, has_ended, has_seen_inactive_lane;
jmp_buf scheduler;

// One thread's loops are watched from turn to turn, and those of the others within each turn.
Watched across_turns, within_turn;
uint32_t followed, turns_since_followed;

void swap_watch(Watched& other)
{
    const Watched own{fibre->ticks_left, fibre->is_watched, fibre->watch};
    fibre->ticks_left = other.ticks_left;
    fibre->is_watched = other.is_watched;
    fibre->watch = other.watch;
    other = own;
}

[[noreturn]] __attribute__((noinline)) void start_thread()
{
    threads.stack_top = uint64_t(__builtin_dwarf_cfa());
    threads.follows_fence = false;
    threads.repeats = 0;
    if (rules.has_warp_calls) waiting[current].depth = 0;
    body(closure);
    settle_turn();
    states[current] = kDone;
    has_ended = true;
    threads_shared.polls = false;
    _longjmp(scheduler, 1);
}

[[noreturn]] __attribute__((noinline)) void restore_stack(char* /* room */)
{
    Waiting& thread = waiting[current];
    memcpy(reinterpret_cast<char*>(threads.stack_top - thread.bytes), thread.stack, thread.bytes);
    _longjmp(thread.at, 1);
}

[[noreturn]] __attribute__((noinline)) void resume_thread()
{
    threads.follows_fence = waiting[current].follows_fence;
    // The copy must be made from below the frames that it brings back.
    char* volatile room = static_cast<char*>(__builtin_alloca(waiting[current].bytes + 256));
    restore_stack(room);
}

__attribute__((noinline)) void save_stack(Waiting& thread)
{
    thread.bytes = threads.stack_top - uint64_t(__builtin_frame_address(0));
    if (thread.bytes > thread.capacity) thread.stack = static_cast<char*>(resized(thread.stack, thread.capacity = thread.bytes));
    memcpy(thread.stack, reinterpret_cast<char*>(threads.stack_top - thread.bytes), thread.bytes);
}

__attribute__((noinline)) void end_turn(State state)
{
    settle_turn();
    states[current] = state;
    waiting[current].follows_fence = threads.follows_fence;
    if (_setjmp(waiting[current].at)) return;
    save_stack(waiting[current]);
    _longjmp(scheduler, 1);
}

__attribute__((noinline)) void switch_to_thread()
{
    if (_setjmp(scheduler)) return;
    if (states[current] == kNew) start_thread();
    resume_thread();
}

void give_turn(uint32_t thread)
{
    threads_shared.thread = current = thread;
    const Extent size = ascdiff_block_size;
    if (size.x == count) ascdiff_thread_index = {thread, 0, 0};
    else ascdiff_thread_index = {thread % size.x, thread / size.x % size.y, thread / size.x / size.y};

    const bool follows_anew = followed >= count || states[followed] == kDone || ++turns_since_followed > 4 * count;
    if (follows_anew) followed = thread;
    if (followed == thread) turns_since_followed = 0;
    Watched& watched = followed == thread ? across_turns : within_turn;
    swap_watch(watched);
    if (follows_anew || followed != thread) start_watching(fibre);
    switch_to_thread();
    swap_watch(watched);
    threads_shared.thread = -1;
    if (!has_bound) limit_threads(-int64_t(rules.default_bound));
}

void wait_at(Caller caller, State state)
{
    uint64_t inside_out[4 * kDeepest] = {caller.address};
    int found = 1;
    for (uint64_t frame = caller.frame, last = 0; last < frame && frame < threads.stack_top && found < 4 * kDeepest;) {
        inside_out[found++] = reinterpret_cast<uint64_t*>(frame)[1] - 1;
        last = frame;
        frame = *reinterpret_cast<uint64_t*>(frame);
    }
    Position& position = waiting[current].position;
    for (position.depth = 0; found && position.depth < kDeepest;) position.addresses[position.depth++] = inside_out[--found];
    end_turn(state);
}

// The threads that are furthest behind go on together, so branches join again as they do in lockstep.
// assumptions.WARPS_JOIN
bool release_lanes(uint32_t first, uint32_t end)
{
    const Position* earliest = nullptr;
    uint32_t lanes = 0;
    for (uint32_t i = first; i < end; ++i) {
        if (states[i] != kLooping && states[i] != kAtWarpCall) continue;
        const int order = earliest ? waiting[i].position.compare(*earliest) : -1;
        if (order < 0) earliest = &waiting[i].position;
        if (order <= 0) lanes = (order ? 0 : lanes) | 1u << i % kWarp;
    }
    if (!lanes) return false;
    Lanes& warp = warps[first / kWarp];
    const bool meet = states[first + __builtin_ctz(lanes)] == kAtWarpCall;
    if (meet) {
        warp.active = lanes;
        filled[first / kWarp].at_meeting = filled[first / kWarp].now;
        ++threads.clock;
        share_seen(first, end, lanes);
    }
    for (uint32_t i = first; i < end; ++i) {
        if (!(lanes >> i % kWarp & 1)) continue;
        states[i] = kReady;
        if (!meet) continue;
        warp.values[i % kWarp] = waiting[i].value;
        threads.orders[i].met_warp = threads.clock;
    }
    return true;
}

// False if it has more to do before the next barrier.
bool run_warp(uint32_t first)
{
    const uint32_t end = first + kWarp < count ? first + kWarp : count;
    do {
        bool has_yielded = false;
        for (uint32_t i = first; i < end; ++i) {
            if (states[i] <= kYielding) give_turn(i);
            has_yielded |= states[i] == kYielding;
        }
        if (has_yielded) return false;
    } while (release_lanes(first, end));
    return true;
}

// False if every thread has ended.
bool release_barrier()
{
    uint32_t first = 0;
    while (first < count && states[first] == kDone) ++first;
    if (first == count) return false;
    const Position& barrier = waiting[first].position;
    uint32_t ended = count, elsewhere = count;
    for (uint32_t i = count; i--;) {
        if (states[i] == kDone) {
            ended = i;
            continue;
        }
        if (waiting[i].position.compare(barrier)) elsewhere = i;
        states[i] = kReady;
    }
    if (ended < count) tell_python(barrier.frames(), "ascdiff::barrier_missed", first, ended);
    if (elsewhere < count) tell_python(barrier.frames(), "ascdiff::barriers_differ");
    threads.block.passed_barrier = ++threads.clock;
    share_seen(0, count);
    return true;
}

// Threads that take a loop's next round wait for the rest of their warp, before a warp call can split it.
void keep_warp_in_step(uint64_t block, uint64_t frame)
{
    Waiting& thread = waiting[current];
    const uint64_t returns_to = reinterpret_cast<uint64_t*>(frame)[1];
    for (; thread.depth; --thread.depth) {
        Activation& call = thread.calls[thread.depth - 1];
        if (call.frame > frame) break;
        if (call.frame < frame || call.returns_to != returns_to) continue;
        const uint64_t last = call.last_block;
        call.last_block = block;
        if (block <= last) wait_at({last, frame}, kLooping);
        return;
    }
    if (thread.depth < kDeepest) thread.calls[thread.depth++] = {frame, returns_to, block};
}

void charge_work(const Frames& frames, bool is_progress)
{
    const int64_t steps = (kWorkOfBatch - threads.work_left) / kWorkOfStep;
    threads.work_left = kWorkOfBatch;
    has_ended = false;
    if (steps) tell_python(frames, "ascdiff::thread_work", steps, is_progress);
}

void* array_for(const void* key, uint64_t size, uint64_t alignment, const char* name)
{
    for (int i = 0; i < fibre->array_count; ++i) {
        if (fibre->arrays[i].key == key) return fibre->arrays[i].address;
    }
    begin_record_at_caller(key ? "ascdiff::static_array" : "ascdiff::dynamic_array");
    emit(kText, name, 0);
    emit(kSigned, nullptr, size);
    emit(kSigned, nullptr, alignment);
    emit(kBool, nullptr, fibre->array_count < Fibre::kMostArrays);
    emit(kReply, "int64", 0);
    void* address = reinterpret_cast<void*>(fibre->place.ub + await_unwatched_reply());
    fibre->arrays[fibre->array_count++] = {key, address};
    return address;
}

}  // namespace

__attribute__((noinline)) void* resized(void* old, uint64_t bytes)
{
    void* memory = old ? realloc(old, bytes) : calloc(bytes, 1);
    if (!memory) stop(Frames(), "ascdiff::out_of_memory", "there is no memory to check the threads' accesses", 0);
    return memory;
}

void* zeroed(uint64_t bytes) { return resized(nullptr, bytes); }

void forget_threads()
{
    threads.are_running = has_seen_inactive_lane = false;
    threads_shared.thread = -1;
    if (threads.clock) forget_accesses();
    threads.clock = 0;
}

void show_block_index(const Place& place)
{
    ascdiff_block_index = {uint32_t(place.index), 0, 0};
    ascdiff_grid_size = {uint32_t(place.count), 1, 1};
}

bool is_built_in(uint64_t address, uint64_t size)
{
    const Extent* all[] = {&ascdiff_thread_index, &ascdiff_block_size, &ascdiff_block_index, &ascdiff_grid_size};
    for (const Extent* each : all) {
        if (Range{uint64_t(each), sizeof(Extent)}.has(address, size)) return true;
    }
    return false;
}

void thread_reaches(uint64_t block, uint64_t frame)
{
    if (record_is_open) return;
    if (--threads.work_left < 0) charge_work(frames_of({block, frame}), has_ended);
    if (rules.has_warp_calls) keep_warp_in_step(block, frame);
}

__attribute__((noinline)) void let_others_run()
{
    threads.repeats = 0;
    end_turn(kYielding);
}

// Kernels are built at -O0, so each frame starts with the one before it and a return address.
Frames frames_of(Caller caller, int most)
{
    Frames found;
    for (uint64_t last = 0; found.count < most && library->image.has(caller.address);) {
        found.addresses[found.count++] = caller.address;
        if (caller.frame <= last || !fibre->stack.has(caller.frame, 16)) break;
        const uint64_t* frame = reinterpret_cast<uint64_t*>(last = caller.frame);
        caller = {frame[1] - 1, frame[0]};
    }
    return found;
}

void run_threads(Extent size, ThreadRules given, void (*function)(const void*), const void* arguments)
{
    if (!in_kernel()) return refuse_device_code();
    called_at = frames_of(CALLER);
    begin_record_at(called_at.addresses, called_at.count, threads.are_running ? "ascdiff::in_thread" : "ascdiff::start_threads");
    if (threads.are_running) emit(kText, "asc_vf_call", 0);
    emit(kSigned, nullptr, size.x);
    emit(kSigned, nullptr, size.y);
    emit(kSigned, nullptr, size.z);
    emit(kReply, "uint64", 0);
    control = await_unwatched_reply();  // Python has ended the launch if there are too many.

    ascdiff_block_size = size;
    count = followed = size.x * size.y * size.z;
    rules = given;
    body = function;
    closure = arguments;
    has_bound = has_ended = false;
    memset(states, kNew, count);
    memset(filled, 0, sizeof(filled));
    memset(threads.orders, 0, count * sizeof(Orders));
    ++threads.clock;
    threads.block = {threads.clock, threads.clock, fibre->place.index, threads_shared.epoch, fibre->sync_alls};
    threads.work_left = kWorkOfBatch;
    threads_shared.polls = false;
    begin_accesses();

    threads.are_running = true;
    for (bool all_wait = false; !all_wait || release_barrier();) {
        all_wait = true;
        for (uint32_t first = 0; first < count; first += kWarp) all_wait &= run_warp(first);
    }
    threads.are_running = false;
    charge_work(called_at, false);
    hand_over_accesses();
}

void enter_grid(Extent blocks, int64_t dynamic_bytes)
{
    const uint32_t index = fibre->place.index;
    fibre->dynamic_bytes = dynamic_bytes;
    ascdiff_grid_size = blocks;
    ascdiff_block_index = {index % blocks.x, index / blocks.x % blocks.y, index / blocks.x / blocks.y};
}

// A negative bound is the default one.
void limit_threads(int64_t bound)
{
    if (!threads.are_running || has_bound) return;
    has_bound = true;
    if (count > llabs(bound) || bound > kMostThreads) tell_python(called_at, "ascdiff::past_launch_bound", count, bound);
}

void require_thread()
{
    if (in_kernel() && threads.are_running) return;
    if (!in_kernel()) return refuse_device_code();
    begin_record_at_caller("ascdiff::unsupported");
    emit(kText, "SIMT code outside a thread block", 0);
    await_python();
}

uint32_t lane() { return require_thread(), current % kWarp; }

uint64_t control_register()
{
    if (threads.are_running) return control;
    if (!in_kernel()) return 0;
    begin_record_at(nullptr, 0, "ascdiff::control");
    emit(kReply, "uint64", 0);
    return await_unwatched_reply();
}

void wait_for_block()
{
    require_thread();
    wait_at(CALLER, kAtBarrier);
}

const Lanes& meet_warp(uint64_t value)
{
    require_thread();
    waiting[current].value = value;
    wait_at(CALLER, kAtWarpCall);
    return warps[current / kWarp];
}

bool holds_filler() { return threads.are_running && filled[current / kWarp].now >> current % kWarp & 1; }

uint64_t take_from_lane(uint32_t source)
{
    const Lanes& warp = warps[current / kWarp];
    if ((~warp.active | filled[current / kWarp].at_meeting) >> source & 1) filled[current / kWarp].now |= 1u << current % kWarp;
    if (warp.active >> source & 1) return warp.values[source];
    if (!has_seen_inactive_lane) tell_python(frames_of(CALLER), "ascdiff::inactive_lane");
    has_seen_inactive_lane = true;
    return threads_shared.filler;
}

void refuse_shuffle_width(int64_t width) { tell_python(frames_of(CALLER), "ascdiff::shuffle_width", width); }

void fence(bool orders_cores)
{
    require_thread();
    settle_turn();
    add_fence(orders_cores);
    threads.follows_fence = true;
}

void* static_array(const void* key, uint64_t size, uint64_t alignment, const char* name)
{
    return in_kernel() ? array_for(key, size, alignment, name) : (refuse_device_code(), nullptr);
}

void* dynamic_array()
{
    return in_kernel() ? array_for(nullptr, fibre->dynamic_bytes, 1, "") : (refuse_device_code(), nullptr);
}

EXPORTED ThreadsShared* ascdiff_threads_shared() { return &threads_shared; }

}  // namespace ascdiff
