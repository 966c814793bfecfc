// Checks each access of a thread. A plain one stays here, and any other goes to Python, which words
// every finding. At a block's end Python gets all that it touched, to judge against the other pipes.
#include <initializer_list>

#include "thread_accesses.h"

namespace ascdiff {

List<ThreadSite> sites;

namespace {

constexpr uint64_t kMostSites = 1 << 15, kWorkOfAccess = 8;
constexpr int kRepeatsOfPoll = 256, kMostRecent = 16;
constexpr int kFramesOfSite = 5;  // Enough to get out of our own header.

// g++ announces only the read of `*p += 1`, so a read whose bytes then change was a write too.
struct RecentRead {
    uint64_t address, size, contents, code;
    bool saw_junk;
};

// For 16-bit floats, g++ announces the write of `y[i] = y[i] + x` before the read. So a write to undefined
// bytes first fills them with junk. If a read sees that and the bytes then change, it read undefined data.
// These are signalling NaNs of half and of bfloat16_t, which no arithmetic gives or leaves as they are.
constexpr uint8_t kJunk[] = {0x25, 0x7d, 0xa5, 0x7f};

uint16_t site_table[2 * kMostSites];  // Each is one more than an index.
List<BufferWindow> windows;
RecentRead recent[kMostRecent];
uint64_t recent_count, last_address, junk_address;

uint16_t site_of(Caller caller)
{
    const Frames frames = frames_of(caller, kFramesOfSite);
    uint64_t hash = 0;
    for (int i = 0; i < frames.count; ++i) hash = (hash ^ frames.addresses[i]) * 0x9e3779b97f4a7c15;
    for (uint64_t slot = hash >> 48;; ++slot) {
        uint16_t& entry = site_table[slot % (2 * kMostSites)];
        if (entry && sites.items[entry - 1].hash == hash) return entry - 1;
        if (entry) continue;
        if (sites.count == kMostSites) stop(frames, "ascdiff::out_of_memory", "the threads access memory from too many places", 0);
        sites.add({frames_of(caller), hash});
        return (entry = sites.count) - 1;
    }
}

BufferWindow* known_window(uint64_t address, uint64_t size)
{
    for (BufferWindow& window : windows) {
        if (window.range.has(address, size)) return &window;
    }
    return nullptr;
}

// Null unless the bytes lie in one buffer.
__attribute__((noinline)) BufferWindow* new_window(uint64_t address, uint64_t size)
{
    tell_python(Frames(), "ascdiff::reach", address);
    if (!threads_shared.window.has(address, size)) return nullptr;
    windows.add({threads_shared.window, reinterpret_cast<uint8_t*>(threads_shared.states), threads_shared.space});
    return windows.end() - 1;
}

uint64_t contents_of(uint64_t address, uint64_t size)
{
    if (size <= 8) return load(reinterpret_cast<void*>(address), size);
    uint64_t hash = 0;
    for (uint64_t i = 0; i < size; ++i) hash = hash * 0x100000001b3 + reinterpret_cast<uint8_t*>(address)[i];
    return hash;
}

// The plain way, with every check but that for races between threads.
__attribute__((noinline)) void ask_python(const Access& access, uint64_t alignment, bool reads, bool is_inside)
{
    settle_drafts();
    ThreadSite& site = sites.items[access.use.site];
    if (is_inside && site.has_strayed) return;
    site.has_strayed = is_inside;
    const char* names[] = {"ascdiff::thread_read", "ascdiff::thread_write", "ascdiff::thread_atomic"};
    tell_python(site.frames, names[access.kind], access.address, access.size, access.use.thread, alignment, reads);
    for (BufferWindow& window : windows) {  // An overrun can move a buffer's states.
        if (is_inside || !window.states || window.space == kLocal) continue;
        tell_python(Frames(), "ascdiff::reach", window.range.start);
        window.states = reinterpret_cast<uint8_t*>(threads_shared.states);
    }
}

Access access_at(uint64_t address, uint64_t size, Kind kind, Caller caller)
{
    const bool is_flag = kind == kAtomic ? is_after_fence() : kind == kWrite && threads.follows_fence;
    threads.follows_fence &= kind == kRead;
    if (is_flag) write_flag(address);
    return {address, size, kind, {threads.clock, uint16_t(threads_shared.thread), is_flag, site_of(caller)}};
}

__attribute__((noinline)) void check_silent_write(RecentRead read)
{
    // It belongs to the last read of these bytes.
    for (uint64_t i = recent_count; i < recent_count + kMostRecent; ++i) {
        RecentRead& later = recent[i % kMostRecent];
        if (later.address != read.address || later.size != read.size) continue;
        read.code = later.code;
        later.size = 0;
    }
    BufferWindow& window = *known_window(read.address, read.size);
    const Access access = access_at(read.address, read.size, kWrite, {read.code, 0});
    uint8_t* states = window.states ? window.states + (read.address - window.range.start) : nullptr;
    if (read.saw_junk) {
        memset(states, kUndefined, read.size);
        ask_python({access.address, access.size, kRead, access.use}, 1, true, true);
    }
    if (states) define(states, read.size);
    if (window.space == kReadOnly) ask_python(access, 1, false, true);
    else check_races(window, access, false);
}

void settle(RecentRead& read)
{
    if (read.size && contents_of(read.address, read.size) != read.contents) check_silent_write(read);
    read.size = 0;
}

// Every access comes through here, so what it usually calls is inlined, and the rest is marked not to be.
__attribute__((noinline, flatten)) bool check(uint64_t address, uint64_t size, uint64_t alignment, Kind kind, bool reads,
                                              Caller caller)
{
    if (threads.repeats >= kRepeatsOfPoll) {
        threads_shared.polls = address == last_address && shared.memory.has(address);
        let_others_run();
    }
    last_address = address;
    // A build that counts lines has no access hooks, so here it would seem to read what nothing wrote.
    if (!shared.batch) return ++threads.repeats;
    BufferWindow* window = known_window(address, size);
    if (!window) {
        if (!is_in_a_memory(address)) return false;
        window = new_window(address, size);
    }
    threads.work_left -= kWorkOfAccess;
    settle_before(address, size, kind, reads);
    if (!window) {
        ask_python(access_at(address, size, kind, caller), alignment, reads, false);
        return true;
    }
    const uint64_t listed = recent_count < kMostRecent ? recent_count : kMostRecent;
    for (uint64_t i = 0; kind != kRead && i < listed; ++i) {
        if (recent[i].address < address + size && address < recent[i].address + recent[i].size) settle(recent[i]);
    }

    uint8_t* states = window->states ? window->states + (address - window->range.start) : nullptr;
    const bool is_defined = !states || are_defined(states, size);
    const bool is_plain = !(address & (alignment - 1)) && (is_defined || !reads) && (kind == kRead || window->space != kReadOnly);
    if (!is_plain || window->space != kReadOnly) {
        const Access access = access_at(address, size, kind, caller);
        if (!is_plain) ask_python(access, alignment, reads, true);
        if (kind == kAtomic) begin_atomic();
        if (window->space != kReadOnly) check_races(*window, access, kind == kWrite && is_defined && size <= kLongestCompared);
        if (kind != kWrite) read_flag(address, access.use.site);
    }
    if (kind != kRead) junk_address = is_defined ? 0 : address;
    if (!is_defined) {
        // Undefined bytes read as zero, so that launches repeat.
        for (uint64_t i = 0; i < size; ++i) {
            if (states[i] != kDefined) reinterpret_cast<uint8_t*>(address)[i] = reads ? 0 : kJunk[(address + i) % 4];
        }
        if (kind != kRead) define(states, size);
    }
    if (kind == kRead && size <= kLongestCompared) {
        RecentRead& slot = recent[recent_count % kMostRecent];
        settle(slot);
        ++recent_count;
        const bool sees_junk = address == junk_address && states && size > 1 && !memcmp(reinterpret_cast<void*>(address), kJunk + (address & 2), 2);
        slot = {address, size, contents_of(address, size), caller.address, sees_junk};
    }
    if (fibre->is_watched) watch_access(address, reads ? size : 0);
    return true;
}

}  // namespace

void forget_accesses()
{
    forget_shadows();
    forget_races();
    forget_fences();
    memset(site_table, 0, sizeof(site_table));
    memset(recent, 0, sizeof(recent));
    sites.count = recent_count = 0;
}

void begin_accesses()
{
    begin_races();
    windows.count = 0;
}

bool thread_touches(uint64_t address, uint64_t size, uint64_t alignment, bool writes, Caller caller)
{
    return !shared.tiling.has(address, size) || writes ? check(address, size, alignment, writes ? kWrite : kRead, !writes, caller) : true;
}

void settle_turn()
{
    settle_doubt(true);
    for (uint64_t i = 0; i < recent_count && i < kMostRecent; ++i) settle(recent[i]);
    settle_drafts();
    recent_count = 0;
}

void hand_over_accesses()
{
    settle_flag_races();
    for (Kind kind : {kRead, kAtomic, kWrite}) {
        for (BufferWindow& window : windows) {
            if (window.shadow) hand_over(*window.shadow, kind);
        }
    }
}

void update_atomically(const volatile void* address, uint64_t size, bool reads, bool in_global_only)
{
    require_thread();
    begin_atomic();
    const Caller caller = CALLER;
    if (!shared.memory.has(uint64_t(address)) && in_global_only) tell_python(frames_of(caller), "ascdiff::local_atomic");
    if (!check(uint64_t(address), size, size, kAtomic, reads, caller)) {
        stop(frames_of(caller), "ascdiff::crash", "an atomic call's address is in neither global memory nor the Unified Buffer", 0);
    }
}

void access_for_caller(const volatile void* address, uint64_t size, bool writes)
{
    require_thread();
    const Caller caller = CALLER;
    if (library->image.has(uint64_t(address), size) && !writes) return;
    if (!shared.memory.has(uint64_t(address))) stop(frames_of(caller), "ascdiff::crash", "the address is not in global memory", 0);
    thread_touches(uint64_t(address), size, size & -size, writes, caller);
}

}  // namespace ascdiff
