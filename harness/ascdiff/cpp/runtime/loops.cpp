// Tells an endless loop from a long one, in a time that does not depend on the tensors' size.
//
// A core's run is cut into windows, which double while it makes progress. A window shows progress if:
//   - the two sides of some comparison came closer than in the window before, as a counter does to
//     its limit, or a comparison ran in only one of the two windows; or
//   - a call had an address, or the kernel read a value, that had not been seen before. This is for
//     loops over pointers, whose comparisons the compiler does not report, and loops that data ends.
// The outermost running loop of a kernel that ends gives one or the other in every two windows.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>

#include "buffers.h"

namespace ascdiff {

// Time is in ticks: one for a basic block, and more for a call.
constexpr int64_t kFirstWindow = 1 << 16, kTicksOfCall = 32;
// A counter that needs longer than this to reach its limit has wrapped around or is stuck.
constexpr double kLongestLoop = 1ull << 30;
// Vector calls may change memory for long before a value that the kernel reads shows it.
constexpr int64_t kIdleCallsWithData = 50'000;
constexpr int kMostComparisons = 1 << 12, kSeenBits = 1 << 22, kMostUnseen = 64;

struct Comparison {
    uint64_t place;
    double before, now;  // The least distance in each of two windows; infinite if it did not run.
};

struct Window {
    int64_t calls;
    bool saw_new, read_data;
    uint64_t outermost_frame, first_block, last_block;
    Frames blocks;  // Of the outermost function that ran, which is where the loop is.
};

struct Watch {
    int64_t length, idle_windows, idle_calls, comparison_count, seen_count;
    uint64_t latest_call;
    Window window;
    int64_t unseen_count;
    uint64_t unseen[kMostUnseen];                  // Hashes that are still to be looked up in `seen`.
    Comparison comparisons[2 * kMostComparisons];  // A hash table.
    uint8_t seen[kSeenBits / 8];                   // A bit for the hash of each call and value.
};

namespace {

Watch* watching()
{
    const Fibre* running = fibre;
    return running && running->is_watched && in_kernel() ? running->watch : nullptr;
}

uint64_t hashed(uint64_t so_far, uint64_t word)
{
    const uint64_t product = (so_far ^ word) * 0x9e3779b97f4a7c15;
    return product ^ product >> 32;
}

// The table is larger than the processor's nearest cache, so `see` only starts to fetch each byte.
__attribute__((noinline)) void look_up_unseen(Watch& watch)
{
    int64_t count = watch.seen_count;
    bool saw_new = false;
    for (const uint64_t *hash = watch.unseen, *end = hash + watch.unseen_count; hash < end; ++hash) {
        uint8_t& byte = watch.seen[*hash % kSeenBits / 8];
        const bool is_new = !(byte >> *hash % 8 & 1);
        byte |= 1 << *hash % 8;
        saw_new |= is_new;
        if ((count += is_new) < kSeenBits / 4) continue;
        memset(watch.seen, 0, sizeof(watch.seen));  // A full table would take new calls for old ones.
        count = 0;
    }
    watch.window.saw_new |= saw_new;
    watch.seen_count = count;
    watch.unseen_count = 0;
}

inline void see(Watch& watch, uint64_t hash)
{
    __builtin_prefetch(&watch.seen[hash % kSeenBits / 8]);
    watch.unseen[watch.unseen_count] = hash;
    if (++watch.unseen_count == kMostUnseen) look_up_unseen(watch);
}

void measure(Watch& watch, uint64_t place, double distance)
{
    uint64_t slot = hashed(0, place);
    for (;; ++slot) {
        Comparison& entry = watch.comparisons[slot % (2 * kMostComparisons)];
        if (entry.place == place) {
            if (distance < entry.now) entry.now = distance;
            return;
        }
        if (entry.place) continue;
        if (watch.comparison_count == kMostComparisons) {
            watch.window.saw_new = true;  // What cannot be measured may be making progress.
        } else {
            ++watch.comparison_count;
            entry = {place, INFINITY, distance};
        }
        return;
    }
}

template <typename T> double distance_of(T a, T b)
{
    if constexpr (std::is_integral_v<T>) return a < b ? uint64_t(b) - uint64_t(a) : uint64_t(a) - uint64_t(b);
    return fabs(double(a) - double(b));
}

template <typename T> void compare(void* caller, T a, T b)
{
    Watch* watch = watching();
    if (!watch) return;
    if constexpr (!std::is_integral_v<T>) {
        measure(*watch, 2 * uint64_t(caller), distance_of(a, b));
    } else if constexpr (sizeof(T) >= 4) {
        // The shorter way round: a counter that has wrapped past its limit is moving away from it.
        measure(*watch, 2 * uint64_t(caller), T(a - b) < T(b - a) ? T(a - b) : T(b - a));
    } else {  // The compiler does not say whether they have a sign.
        using Signed = std::make_signed_t<T>;
        measure(*watch, 2 * uint64_t(caller), distance_of(a, b));
        measure(*watch, 2 * uint64_t(caller) + 1, distance_of(Signed(a), Signed(b)));
    }
}

[[noreturn]] void hang(Window& window, const char* name, const char* message, int64_t number)
{
    // A loop's condition is its first block or its last, depending on the compiler.
    window.blocks.count = window.blocks.count < Frames::kMost - 2 ? window.blocks.count : Frames::kMost - 2;
    window.blocks.add(window.first_block);
    window.blocks.add(window.last_block);
    stop(window.blocks, name, message, number);
}

void judge(Watch& watch)
{
    look_up_unseen(watch);
    Window& window = watch.window;
    bool counts = false, changed = window.saw_new;
    for (Comparison& entry : watch.comparisons) {
        if (!entry.place) continue;
        if (isinf(entry.before) != isinf(entry.now)) {
            changed = true;
        } else if (entry.now < entry.before) {
            counts |= entry.now / (entry.before - entry.now) * watch.length < kLongestLoop;
        }
        entry = {entry.place, entry.now, INFINITY};
    }
    const bool idle = !counts && !changed;
    watch.idle_windows = idle ? watch.idle_windows + 1 : 0;
    watch.idle_calls = idle ? watch.idle_calls + window.calls : 0;

    if (!window.calls) {
        if (watch.idle_windows >= 2) hang(window, "ascdiff::hang", "this loop is still running, and gets no nearer to its end", 0);
        if (watch.length >= shared.fuel) hang(window, "ascdiff::hang", "this loop is still running after {} steps with no call", watch.length);
    } else if (counts) {
        begin_record_between_calls(nullptr, 0, "ascdiff::progress");
        end_record();
    } else if (watch.idle_windows >= 2 && !shared.has_own_budget && (!window.read_data || watch.idle_calls >= kIdleCallsWithData)) {
        hang(window, "ascdiff::endless", "this loop is still running: it touches no new memory, and gets no nearer to its end", 0);
    }
}

__attribute__((noinline)) void next_window()
{
    if (fibre->is_watched) {
        fibre->is_watched = false;  // The record that `judge` may write is not the kernel's.
        judge(*fibre->watch);
        if (!fibre->watch->idle_windows) fibre->watch->length *= 2;  // To fit a longer cycle.
    } else {
        free(fibre->watch);
        if (!(fibre->watch = static_cast<Watch*>(calloc(1, sizeof(Watch))))) return start_watching(fibre);
        fibre->watch->length = kFirstWindow;
    }
    fibre->is_watched = true;
    fibre->watch->window = {};
    fibre->ticks_left = fibre->watch->length;
}

}  // namespace

// Nearly every core ends within its first window, so nothing is kept of that one.
void start_watching(Fibre* started)
{
    started->ticks_left = kFirstWindow;
    started->is_watched = false;
}

void watch_block(uint64_t block, uint64_t frame)
{
    if (--fibre->ticks_left < 0 && !record_is_open) next_window();
    if (!fibre->is_watched) return;
    Window& window = fibre->watch->window;
    if (frame < window.outermost_frame) return;
    if (frame > window.outermost_frame) {
        window.outermost_frame = frame;
        window.blocks = Frames();
        window.first_block = window.last_block = block;
    }
    window.blocks.add(block);
    if (block < window.first_block) window.first_block = block;
    if (block > window.last_block) window.last_block = block;
}

void watch_call(const int64_t* record, int64_t words)
{
    fibre->ticks_left -= kTicksOfCall;
    Watch* watch = watching();
    if (!watch) return;
    const Range ub{fibre->place.ub, uint64_t(shared.ub_bytes)};
    uint64_t call = *record, addresses = call;  // A signature is a hash already.
#pragma GCC unroll 6
    for (int64_t i = 2; i < words; ++i) {
        const uint64_t word = record[i];
        call = hashed(call, word);
        if (shared.memory.has(word) || ub.has(word)) addresses = hashed(addresses, word);
    }
    watch->latest_call = call;
    ++watch->window.calls;
    see(*watch, hashed(addresses, 0));
}

void watch_access(uint64_t address, uint64_t size)
{
    Watch& watch = *fibre->watch;
    ++watch.window.calls;
    see(watch, watch.latest_call = hashed(hashed(1, address), 0));
    if (size) watch_data(reinterpret_cast<const void*>(address), size);
}

void watch_data(const void* bytes, uint64_t size)
{
    Watch* watch = watching();
    if (!watch) return;
    uint64_t hash = watch->latest_call;
    for (uint64_t i = 0; i < size; i += 8) hash = hashed(hash, load(static_cast<const char*>(bytes) + i, size - i < 8 ? size - i : 8));
    watch->window.read_data = true;
    see(*watch, hashed(hash, 0));
}

#define COMPARISON_HOOK(name, T) \
    EXPORTED void __sanitizer_cov_trace_##name(T a, T b) { compare(__builtin_return_address(0), a, b); }
#define COMPARISON_HOOKS(size, T) COMPARISON_HOOK(cmp##size, T) COMPARISON_HOOK(const_cmp##size, T)
COMPARISON_HOOKS(1, uint8_t) COMPARISON_HOOKS(2, uint16_t) COMPARISON_HOOKS(4, uint32_t) COMPARISON_HOOKS(8, uint64_t)
COMPARISON_HOOK(cmpf, float) COMPARISON_HOOK(cmpd, double)

// `cases` has their number, their width, and then each one's value.
EXPORTED void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t* cases)
{
    if (Watch* watch = watching()) {
        for (uint64_t i = 0; i < cases[0]; ++i) measure(*watch, 2 * uint64_t(cases + i), distance_of(value, cases[2 + i]));
    }
}

}  // namespace ascdiff
