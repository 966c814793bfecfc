// Follows hand-overs between threads: one uses the data, calls a fence and writes a flag, and another
// reads that flag afterwards and then uses the data. A fence alone orders nothing.
#include <stdlib.h>
#include <string.h>

#include "threads.h"

namespace ascdiff {
namespace {

// A place in a thread's run, with what it was known to come after.
struct Point {
    bool follows(Time other, uint32_t other_thread) const
    {
        if (other >= time) return false;
        return other_thread == thread || other < passed_barrier || (other_thread / kWarp == thread / kWarp && other < met_warp);
    }
    Time time, passed_barrier, met_warp;
    uint32_t thread, core;
};

struct Fence : Point { bool orders_cores; };

// A write of a flag, and what its thread had seen by then.
struct Signal : Point { uint32_t seen; };

struct Flag {
    uint64_t address;
    int64_t core;  // -1 in global memory.
    List<Signal> signals;
    bool has_served;
    uint64_t search;
    uint32_t followed;  // How many signals that search has looked behind.
};

// The first `count` signals of a flag, and all that two other sightings hold.
struct Sighting {
    uint32_t flag, count, others[2];
    uint16_t site;
    uint64_t search;
};

struct Lead { uint32_t sighting, from; };  // `from` is the lead whose flag told of it.
constexpr uint32_t kNoLead = ~0u;

List<Fence> fences;
List<Flag> flags;
List<Sighting> sightings;  // Each has a number that is one more than its index, and so has a flag.
List<Lead> leads;
uint32_t* flag_table;
uint64_t flag_slots, searches;
bool site_has_served[1 << 16];

Point here()
{
    const uint32_t thread = threads_shared.thread;
    return {++threads.clock, threads.block.passed_barrier, threads.orders[thread].met_warp, thread, uint32_t(threads.block.core)};
}

int64_t owner_of(uint64_t address) { return shared.memory.has(address) ? -1 : threads.block.core; }

uint32_t& slot_of(uint64_t address, int64_t core)
{
    for (uint64_t slot = (address + (uint64_t(core) << 20)) * 0x9e3779b97f4a7c15 >> 32;; ++slot) {
        uint32_t& number = flag_table[slot & (flag_slots - 1)];
        if (!number || (flags.items[number - 1].address == address && flags.items[number - 1].core == core)) return number;
    }
}

uint32_t flag_at(uint64_t address) { return flags.count ? slot_of(address, owner_of(address)) : 0; }

uint32_t add_sighting(const Sighting& sighting) { return sightings.add(sighting), sightings.count; }

template <typename T> const T* first_from(const List<T>& points, Time time)
{
    uint64_t low = 0, high = points.count;
    while (low < high) {
        const uint64_t middle = (low + high) / 2;
        if (points.items[middle].time < time) low = middle + 1;
        else high = middle;
    }
    return points.items + low;
}

// The first fence that follows the use and comes before the signal, or with no signal, just the first.
const Fence* fence_after(Use use, uint32_t core, const Signal* signal)
{
    for (const Fence* fence = first_from(fences, use.time); fence < fences.end(); ++fence) {
        if (signal && fence->time > signal->time) break;
        if (fence->core != core || !fence->follows(use.time, use.thread)) continue;
        if (!fence->orders_cores && core != threads.block.core) continue;
        if (!signal || signal->follows(fence->time, fence->thread)) return fence;
    }
    return nullptr;
}

void serve(uint32_t lead)
{
    for (; lead != kNoLead; lead = leads.items[lead].from) {
        const Sighting& sighting = sightings.items[leads.items[lead].sighting - 1];
        flags.items[sighting.flag - 1].has_served = site_has_served[sighting.site] = true;
    }
}

}  // namespace

void forget_fences()
{
    for (Flag& flag : flags) free(flag.signals.items);
    if (flags.count) memset(site_has_served, 0, sizeof(site_has_served));
    free(flag_table);
    flag_table = nullptr;
    fences.count = flags.count = sightings.count = flag_slots = 0;
}

void add_fence(bool orders_cores)
{
    fences.add({here(), orders_cores});
    threads.orders[threads_shared.thread].fenced = threads.clock;
}

// A fence of another thread counts too, once the two have met.
bool is_after_fence()
{
    if (!fences.count || fences.end()[-1].time < threads.block.started) return false;
    const Orders& own = threads.orders[threads_shared.thread];
    const Time first = first_from(fences, threads.block.started)->time;
    return own.fenced || first < threads.block.passed_barrier || first < own.met_warp;
}

__attribute__((noinline)) void write_flag(uint64_t address)
{
    if (2 * flags.count >= flag_slots) {
        free(flag_table);
        flag_table = static_cast<uint32_t*>(zeroed(sizeof(uint32_t) * (flag_slots = flag_slots ? 2 * flag_slots : 64)));
        for (uint64_t i = 0; i < flags.count; ++i) slot_of(flags.items[i].address, flags.items[i].core) = i + 1;
    }
    uint32_t& number = slot_of(address, owner_of(address));
    if (!number) {
        flags.add({address, owner_of(address)});
        number = flags.count;
    }
    flags.items[number - 1].signals.add({here(), threads.orders[threads_shared.thread].seen});
}

void read_flag(uint64_t address, uint16_t site)
{
    const uint32_t flag = flag_at(address);
    if (!flag) return;
    uint32_t& seen = threads.orders[threads_shared.thread].seen;
    Sighting now{flag, uint32_t(flags.items[flag - 1].signals.count), {seen}, site};
    if (seen && sightings.items[seen - 1].flag == flag) {  // A poll replaces its last round.
        if (sightings.items[seen - 1].count == now.count) return;
        now.others[0] = sightings.items[seen - 1].others[0];
    }
    seen = add_sighting(now);
}

void share_seen(uint32_t first, uint32_t end, uint32_t lanes)
{
    if (!sightings.count) return;
    uint32_t all = 0, last = 0;
    for (uint32_t i = first; i < end; ++i) {
        const uint32_t seen = threads.orders[i].seen;
        if (!(lanes >> i % kWarp & 1) || !seen || seen == last) continue;
        all = all ? add_sighting({0, 0, {all, seen}}) : seen;
        last = seen;
    }
    for (uint32_t i = first; i < end; ++i) {
        if (lanes >> i % kWarp & 1) threads.orders[i].seen = all;
    }
}

bool is_handed_over(Use earlier, int64_t core)
{
    const uint32_t seen = threads.orders[threads_shared.thread].seen;
    const Fence* first = seen ? fence_after(earlier, core, nullptr) : nullptr;
    if (!seen || (!first && !earlier.is_flag)) return false;
    ++searches;
    leads.count = 0;
    leads.add({seen, kNoLead});
    for (uint32_t lead = 0; lead < leads.count; ++lead) {
        if (!leads.items[lead].sighting) continue;
        Sighting& sighting = sightings.items[leads.items[lead].sighting - 1];
        if (sighting.search == searches) continue;
        sighting.search = searches;
        for (uint32_t other : sighting.others) leads.add({other, leads.items[lead].from});
        if (!sighting.flag) continue;

        Flag& flag = flags.items[sighting.flag - 1];
        const Signal *from = first_from(flag.signals, earlier.time), *end = flag.signals.items + sighting.count;
        // The use is itself a write that has been seen.
        if (earlier.is_flag && from < end && from->time == earlier.time) return true;
        for (const Signal* signal = from; first && signal < end; ++signal) {
            if (signal->core != core || !signal->follows(earlier.time, earlier.thread)) continue;
            if (signal->follows(first->time, first->thread) || fence_after(earlier, core, signal)) return serve(lead), true;
        }
        // A thread that wrote this flag may have had the data handed over by another.
        if (flag.search == searches && from < flag.signals.items + flag.followed) from = flag.signals.items + flag.followed;
        if (from >= end) continue;
        flag.search = searches;
        flag.followed = sighting.count;
        for (; from < end; ++from) leads.add({from->seen, lead});
    }
    return false;
}

bool has_served(uint64_t address, uint16_t site)
{
    const uint32_t flag = flag_at(address);
    return site_has_served[site] || (flag && flags.items[flag - 1].has_served);
}

}  // namespace ascdiff
