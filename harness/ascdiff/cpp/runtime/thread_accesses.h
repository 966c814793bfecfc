// The accesses of SIMT threads. thread_accesses.cpp takes each one, thread_shadows.cpp remembers who
// used each byte, and thread_races.cpp judges an access against those.
#pragma once

#include "buffers.h"
#include "threads.h"

namespace ascdiff {

// As in kernels_py.checks.global_accesses.
enum Kind { kRead, kWrite, kAtomic, kKinds };

constexpr uint64_t kLongestCompared = 64;

// A line that makes accesses, with the calls that led to it.
struct ThreadSite {
    Frames frames;
    uint64_t hash;
    bool tests;  // A thread has followed its read here with an atomic call on the same bytes.
    bool has_strayed, has_raced;
};

// The last use of some bytes, and one that is not ordered before it. If a later access races with any
// earlier one, it does so with one of these.
struct Uses { Use latest, unordered; };

// A buffer's uses, in cells that are as wide as its accesses so far allow.
struct Shadow {
    Range range;
    int shift;
    Uses* cells[kKinds];
    List<uint64_t> touched[kKinds];  // The cells that this block has used.
};

// A buffer that this block has reached.
struct BufferWindow {
    Range range;
    uint8_t* states;  // Null if every byte is defined.
    int64_t space;
    Shadow* shadow;
};

struct Access {
    uint64_t address, size;
    Kind kind;
    Use use;
};

extern List<ThreadSite> sites;

// thread_shadows.cpp
void forget_shadows();
// The window's shadow, with cells that fit the access, and an array of them for its kind.
Shadow& shadow_for(BufferWindow& window, const Access& access);
// Gives Python the block's accesses of that kind, to judge against the other pipes.
void hand_over(Shadow& shadow, Kind kind);

// thread_races.cpp
void forget_races();
void begin_races();
// `may_be_same` is for a write that is excused if it leaves the bytes as they were.
void check_races(BufferWindow& window, const Access& access, bool may_be_same);
// A write is announced before it is made, so one that may be excused is judged later: by these.
void settle_before(uint64_t address, uint64_t size, Kind kind, bool reads);
void settle_doubt(bool is_final);
void settle_drafts();
void settle_flag_races();
// Keeps what an atomic call is about to change, for `ignore_answer` to take back.
void begin_atomic();

}  // namespace ascdiff
