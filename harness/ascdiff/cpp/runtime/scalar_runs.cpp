// Serves a run of scalar accesses that has no other call in it, and then gives Python the whole run.
//
// Python leases a buffer for one form of access if no check could object to it. What is left to test
// here is the bounds, the alignment, the validity and the cache line's writer. An access that fails a
// test ends the run, and goes to Python as a call. So nothing is ever reported from here.
#include <initializer_list>

#include "scalars.h"

namespace ascdiff {
namespace {

constexpr int kMostLeases = 64, kMostSpots = 1 << 11;
constexpr int64_t kLongestRun = 1 << 14, kMostPatience = 1 << 13;

// ascdiff.backends.source.scalars has these structs in the same order.
struct Lease {
    Range origins, range;
    uint64_t base;          // The address of its storage, from which all offsets count.
    uint8_t* states;        // If null, the bytes before `filled[buffer]` are the defined ones.
    int32_t* line_writers;  // As in kernels_py.core.scalar_runs, or null.
    int64_t space, buffer;
    uint64_t start, end, may_have_gaps;  // Of the bytes that have been used.
};

// As kernels_py.core.scalar_runs.LOGGED.
struct Logged {
    uint64_t start, replaced;
    int64_t signature;
    uint32_t step;
    uint16_t lease, was_defined;
};

struct ScalarsShared {
    int64_t first_patience, shortest_run;
    uint64_t filled[kMostLeases];
    Lease leases[kMostLeases];
    Logged logs[2][kLongestRun];  // By space. Nothing is kept of reads in read-only memory.
} scalars_shared;

struct Run {
    int lease_count;
    int64_t steps, most_steps, logged[2], latest_signature;
} scalar_run;
Form lease_forms[kMostLeases];

Spot spots[2 * kMostSpots];  // A hash table.
int spot_count;

// A run has a price, so one is tried only after `patience` plain accesses, and in a streak that would
// have paid. Each try that does not pay doubles the wait. One that does is followed by another at once.
int64_t streak, plain_count, patience;
bool is_eager;

bool is_worth_trying() { return is_eager || (streak >= scalars_shared.shortest_run && plain_count >= patience); }

void judge_try(int64_t steps)
{
    const int64_t shortest = scalars_shared.shortest_run;
    is_eager = streak + steps >= shortest;
    if (steps >= shortest) patience = 0;
    else if (patience < kMostPatience) patience = 2 * patience + shortest;
    streak = plain_count = 0;
}

bool covers(int lease, Form form, uint64_t origin, uint64_t address)
{
    const Lease& each = scalars_shared.leases[lease];
    return lease_forms[lease] == form && each.origins.has(origin) && each.range.has(address, form.size);
}

// Points the spot at a lease that covers the access, if there is one to be had.
__attribute__((noinline)) bool find_lease(Spot& spot, Form form, uint64_t origin, uint64_t address)
{
    if (scalar_run.lease_count && scalar_run.steps == kLongestRun) end_scalar_run();
    if (!scalar_run.lease_count && !is_worth_trying()) return false;
    if (scalar_run.lease_count && scalar_run.steps == scalar_run.most_steps) return false;
    for (spot.lease = 0; spot.lease < scalar_run.lease_count; ++spot.lease) {
        if (covers(spot.lease, form, origin, address)) return true;
    }
    if (scalar_run.lease_count == kMostLeases) return false;
    begin_aside("ascdiff::lease");
    for (uint64_t number : {uint64_t(form.route), uint64_t(form.writes), uint64_t(form.size), origin, address}) {
        emit(kSigned, nullptr, number);
    }
    emit(kReply, "int64", 0);
    const int64_t steps_left = await_unwatched_reply();
    if (steps_left <= 0) {
        if (!scalar_run.lease_count) judge_try(0);
        return false;
    }
    scalar_run.most_steps = steps_left < kLongestRun ? steps_left : kLongestRun;
    lease_forms[scalar_run.lease_count++] = form;
    return true;
}

}  // namespace

Spot& spot_of(Spot::Key key)
{
    const auto [a, b, c, d] = key.words;
    for (uint64_t slot = (a + 31 * b + 127 * c + 8191 * d) * 0x9e3779b97f4a7c15 >> 48;; ++slot) {
        Spot& spot = spots[slot % (2 * kMostSpots)];
        const uint64_t* known = spot.key.words;
        if (known[0] == a && known[1] == b && known[2] == c && known[3] == d) return spot;
        if (known[0]) continue;
        if (spot_count == kMostSpots) forget_spots();
        ++spot_count;
        return spot = {key};
    }
}

__attribute__((noinline)) void forget_spots()
{
    if (spot_count) memset(spots, 0, sizeof(spots));
    spot_count = 0;
}

bool join_run(Spot& spot, Form form, uint64_t origin, uint64_t address)
{
    Run& run = scalar_run;
    if (!spot.signature) return false;
    const bool is_ready = spot.lease < run.lease_count && run.steps < run.most_steps && covers(spot.lease, form, origin, address);
    if (!is_ready && !find_lease(spot, form, origin, address)) return false;

    Lease& lease = scalars_shared.leases[spot.lease];
    const uint64_t size = form.size, start = address - lease.base, end = start + size;
    uint64_t& filled = scalars_shared.filled[lease.buffer];
    const bool is_defined = lease.states ? are_defined(lease.states + start, size) : end <= filled;
    if (start & (form.alignment - 1)) return false;
    // A write that leaves a gap makes Python give each byte a state.
    if (!is_defined && (!form.writes || (!lease.states && start > filled))) return false;
    if (lease.line_writers) {
        int32_t& writer = lease.line_writers[start / kCacheLine];
        const int32_t own = fibre->place.index + 1;
        if ((writer && writer != own) || start % kCacheLine + size > kCacheLine) return false;
        if (form.writes) writer = own;
    }

    ++run.steps;
    run.latest_signature = spot.signature;
    if (lease.space == kReadOnly) return true;
    if (!is_defined && lease.states) define(lease.states + start, size);
    else if (!is_defined) filled = end;
    const uint64_t replaced = form.writes && is_defined ? load(reinterpret_cast<void*>(address), size) : 0;
    scalars_shared.logs[lease.space][run.logged[lease.space]++] = {start, replaced, spot.signature, uint32_t(run.steps), spot.lease, is_defined};
    if (!lease.end) lease.start = lease.end = start;
    lease.may_have_gaps |= start > lease.end || end < lease.start;
    if (start < lease.start) lease.start = start;
    if (end > lease.end) lease.end = end;
    return true;
}

// Python reads the leases and the logs before it grants another lease, so this need not wait for it.
__attribute__((noinline)) void end_scalar_run()
{
    if (!scalar_run.lease_count) return void(streak = 0);
    const Run ended = scalar_run;
    scalar_run = {};
    judge_try(ended.steps);
    begin_aside("ascdiff::scalar_run");
    for (int64_t number : {ended.steps, ended.logged[kLocal], ended.logged[kGlobal], ended.latest_signature}) emit(kSigned, nullptr, number);
    end_aside();
}

void forget_scalar_run()
{
    scalar_run = {};
    streak = plain_count = is_eager = 0;
    patience = scalars_shared.first_patience;
}

PlainAccess::PlainAccess(Spot* spot) : spot_(spot), streak_(scalar_run.lease_count ? 0 : streak) {}

PlainAccess::~PlainAccess()
{
    streak = streak_ + 1;
    ++plain_count;
    if (spot_) spot_->signature = latest_signature;
}

EXPORTED void* ascdiff_scalars_shared() { return &scalars_shared; }

}  // namespace ascdiff
