// Two threads race if they touch the same bytes, not both read or both are atomic, and `is_ordered`
// does not hold. That is judged here for the threads of all cores. Python words each finding.
#include <initializer_list>

#include "thread_accesses.h"

namespace ascdiff {
namespace {

// As in kernels_py.checks.threads.
enum Excuse { kSameValue, kTestsFirst, kFenced };

constexpr int kMostDrafts = 8;

// A write that races, unless it turns out to leave the bytes as they were.
struct Doubt {
    Access access;
    Use earlier;
    Kind earlier_kind;
    char before[kLongestCompared];
};

// A race between the write of a flag and a read of it. It stands unless something is handed over that way.
struct FlagRace {
    Access access;
    Use earlier;
    Kind earlier_kind;
    uint16_t reader;  // Its site.
};

List<FlagRace> flag_races;
// What the latest atomic call has changed, for `ignore_answer` to take back.
struct { uint32_t seen; int tester; } before_atomic;
List<Block> blocks;
Doubt doubt;
// Those that did change what another thread wrote. Their own thread may yet write that value again.
Doubt drafts[kMostDrafts];
int draft_count;
Time core_started, sync_all_passed;
int excuses_given;

const Block& block_at(Time time)
{
    uint64_t low = 0, high = blocks.count;
    while (high - low > 1) (blocks.items[(low + high) / 2].started <= time ? low : high) = (low + high) / 2;
    return blocks.items[low];
}

// Whether an earlier use is sure to come before what the running thread does now. Fences aside.
bool is_ordered(Use earlier, int64_t space)
{
    if (earlier.time < threads.block.started) {
        // assumptions.THREAD_BLOCKS_IN_ORDER
        if (space == kLocal || earlier.time >= core_started || earlier.time < sync_all_passed) return true;
        if (!threads_shared.finished) return false;
        const Block& other = block_at(earlier.time);
        return other.core == threads.block.core || other.epoch <= threads_shared.finished[other.core];
    }
    const uint32_t thread = threads_shared.thread;
    if (earlier.thread == thread || earlier.time < threads.block.passed_barrier) return true;
    return earlier.thread / kWarp == thread / kWarp && earlier.time < threads.orders[thread].met_warp &&
           earlier.time < threads.orders[earlier.thread].met_warp;
}

void excuse(Excuse reason, const Access& access)
{
    if (!(excuses_given >> reason & 1)) tell_python(sites.items[access.use.site].frames, "ascdiff::excuse_race", reason);
    excuses_given |= 1 << reason;
}

void report_race(const Access& access, Use earlier, Kind earlier_kind)
{
    settle_drafts();  // They came first.
    if (sites.items[access.use.site].has_raced) return;
    sites.items[access.use.site].has_raced = true;
    tell_python(sites.items[earlier.site].frames, "ascdiff::earlier_thread", block_at(earlier.time).core, earlier.thread, earlier_kind);
    const char* names[] = {"ascdiff::racing_read", "ascdiff::racing_write", "ascdiff::racing_atomic"};
    tell_python(sites.items[access.use.site].frames, names[access.kind], access.address, access.size, access.use.thread);
}

bool has_changed(const Doubt& write) { return memcmp(write.before, reinterpret_cast<void*>(write.access.address), write.access.size); }

bool overlap(const Access& access, uint64_t address, uint64_t size) { return access.address < address + size && address < access.address + access.size; }

__attribute__((noinline)) void judge(const Access& access, Use earlier, Kind earlier_kind, bool may_be_same)
{
    if (sites.items[access.use.site].has_raced) return;
    if (is_handed_over(earlier, block_at(earlier.time).core)) return excuse(kFenced, access);
    if (access.kind != kWrite && earlier_kind != kWrite && sites.items[(access.kind == kRead ? access.use : earlier).site].tests) {
        return excuse(kTestsFirst, access);
    }
    if ((earlier.is_flag && access.kind != kWrite) || (access.use.is_flag && earlier_kind != kWrite)) {
        const uint16_t reader = access.kind == kRead || earlier_kind == kWrite ? access.use.site : earlier.site;
        const FlagRace* last = flag_races.count ? flag_races.end() - 1 : nullptr;
        if (!last || last->access.address != access.address || last->reader != reader) flag_races.add({access, earlier, earlier_kind, reader});
        return;
    }
    if (!may_be_same || earlier_kind == kAtomic) return report_race(access, earlier, earlier_kind);
    if (earlier_kind == kWrite) {
        if (doubt.access.size) return;
        for (const Doubt* draft = drafts; draft < drafts + draft_count; ++draft) {
            if (draft->access.address == access.address && draft->access.size == access.size) return;
        }
    }
    doubt = {access, earlier, earlier_kind};
    memcpy(doubt.before, reinterpret_cast<void*>(access.address), access.size);
}

}  // namespace

void forget_races() { flag_races.count = blocks.count = doubt.access.size = draft_count = excuses_given = 0; }

void begin_races()
{
    const Block& block = threads.block;
    const Block* last = blocks.count ? blocks.end() - 1 : nullptr;
    if (!last || last->sync_alls != block.sync_alls) core_started = sync_all_passed = block.started;
    else if (last->core != block.core) core_started = block.started;
    blocks.add(block);
}

void check_races(BufferWindow& window, const Access& access, bool may_be_same)
{
    Shadow& shadow = shadow_for(window, access);
    const uint64_t offset = access.address - window.range.start;
    for (uint64_t cell = offset >> shadow.shift; cell < (offset + access.size) >> shadow.shift; ++cell) {
        if (access.kind == kAtomic && shadow.cells[kRead]) {
            const Use read = shadow.cells[kRead][cell].latest;
            if (read.time >= threads.block.passed_barrier && read.thread == access.use.thread && !sites.items[read.site].tests) {
                sites.items[before_atomic.tester = read.site].tests = true;
            }
        }
        for (Kind kind : {kWrite, kAtomic, kRead}) {
            if (!shadow.cells[kind] || (kind == access.kind && kind != kWrite)) continue;
            const Uses& earlier = shadow.cells[kind][cell];
            if (!is_ordered(earlier.latest, window.space)) {
                judge(access, earlier.latest, kind, may_be_same);
            } else if (!(kind == kWrite && access.kind == kRead) && !is_ordered(earlier.unordered, window.space)) {
                // A read that follows one of two writes is left out: those have been found equal, or reported.
                judge(access, earlier.unordered, kind, may_be_same);
            }
        }
        Uses& uses = shadow.cells[access.kind][cell];
        const bool is_new = uses.latest.time < threads.block.started;
        if (is_new) shadow.touched[access.kind].add(cell);
        threads.repeats = is_new || access.kind == kWrite ? 0 : threads.repeats + 1;
        if (is_ordered(uses.unordered, window.space) && !is_ordered(uses.latest, window.space)) uses.unordered = uses.latest;
        uses.latest = access.use;
    }
}

void settle_before(uint64_t address, uint64_t size, Kind kind, bool reads)
{
    if (doubt.access.size) settle_doubt(kind != kRead);
    for (int i = 0; reads && i < draft_count; ++i) {
        if (overlap(drafts[i].access, address, size)) settle_drafts();  // What it reads depends on the order.
    }
}

__attribute__((noinline)) void settle_drafts()
{
    const int count = draft_count;
    draft_count = 0;
    for (const Doubt* draft = drafts; draft < drafts + count; ++draft) {
        if (has_changed(*draft)) report_race(draft->access, draft->earlier, kWrite);
        else excuse(kSameValue, draft->access);
    }
}

// Until the thread's next store or the end of its turn, the write may still be to come.
__attribute__((noinline)) void settle_doubt(bool is_final)
{
    if (!doubt.access.size) return;
    const bool differs = has_changed(doubt);
    if (!differs && !is_final) return;
    const Doubt settled = doubt;
    doubt.access.size = 0;
    if (!differs) return excuse(kSameValue, settled.access);
    if (settled.earlier_kind == kRead) return report_race(settled.access, settled.earlier, kRead);
    if (draft_count == kMostDrafts) settle_drafts();
    drafts[draft_count++] = settled;
}

void settle_flag_races()
{
    for (const FlagRace& race : flag_races) {
        if (has_served(race.access.address, race.reader)) excuse(kFenced, race.access);
        else report_race(race.access, race.earlier, race.earlier_kind);
    }
    flag_races.count = 0;
}

void begin_atomic() { before_atomic = {threads.orders[threads_shared.thread].seen, -1}; }

void ignore_answer(bool counts)
{
    if (!in_kernel() || !threads.are_running || !shared.batch) return;
    threads.orders[threads_shared.thread].seen = before_atomic.seen;
    // Such a call goes ahead whatever it finds, so it does not make up for a stale read.
    if (counts && before_atomic.tester >= 0) sites.items[before_atomic.tester].tests = false;
}

}  // namespace ascdiff
