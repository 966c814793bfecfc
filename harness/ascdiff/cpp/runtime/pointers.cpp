// Scalar code's accesses through raw pointers. Each joins a run if it can, and is a record otherwise.
//
// A compiler checks an address only once between two calls, so it announces just the read of `*p += 1`.
// Each read is therefore kept until the next call, and if its bytes have changed they were written.
#include "scalars.h"

namespace ascdiff {
namespace {

constexpr uint64_t kMostReads = 64, kLongestKept = 1024;

struct KeptRead {
    uint64_t alignment;
    bool is_element;
    Frames frames;
    char contents[kLongestKept];
};

// All of these are looked through at each access, so they are small, and apart from the rest.
// Most reads lie in one aligned word. Any other has a mask and bits that make it seem changed.
struct Glance { const uint64_t* word; uint64_t mask, bits; };

Range kept_ranges[kMostReads];
Glance glances[kMostReads];
KeptRead kept_reads[kMostReads];
uint64_t reads_kept;  // Since the last call. The latest replace the earliest.

uint64_t kept_count() { return reads_kept < kMostReads ? reads_kept : kMostReads; }

__attribute__((noinline)) void call_python(const PointerAccess& access, bool writes, Spot* spot)
{
    const PlainAccess plain(spot);
    begin_record_between_calls(access.frames.addresses, access.frames.count, writes ? "write_pointer" : "read_pointer");
    emit(kSigned, nullptr, access.range.start);
    emit(kSigned, nullptr, access.range.bytes);
    if (writes) emit(kNone, nullptr, 0);
    emit(kSigned, nullptr, access.alignment);
    emit(kBool, nullptr, access.is_element);
    await_python();
}

__attribute__((flatten)) void announce(const PointerAccess& access, bool writes)
{
    const auto [address, size] = access.range;
    Spot* spot = nullptr;
    if (size <= 8 && may_join_runs()) {
        const Form form{access.is_element ? kElementPointer : kPointer, writes, uint8_t(size), uint8_t(access.alignment)};
        Spot::Key key{};
        for (int i = 0; i < access.frames.count && i < 4; ++i) key.words[i] = access.frames.addresses[i];
        key.words[0] = key.words[0] << 2 | writes << 1 | 1;
        spot = &spot_of(key);
        if (join_run(*spot, form, address, address)) {
            // The search for endless loops sees the record that was not written.
            const int64_t record[] = {spot->signature, 4, int64_t(address), int64_t(size), int64_t(access.alignment), access.is_element};
            return watch_call(record, 6);
        }
    }
    call_python(access, writes, spot);
}

bool meet(Range a, Range b) { return (a.start < b.start + b.bytes) & (b.start < a.start + a.bytes); }

void keep_contents(uint64_t slot)
{
    const auto [address, size] = kept_ranges[slot];
    const bool is_short = address % 8 + size <= 8;
    const uint64_t* word = is_short ? reinterpret_cast<uint64_t*>(address - address % 8) : &reads_kept;
    const uint64_t mask = is_short ? ~0ull >> (64 - 8 * size) << 8 * (address % 8) : 0;
    glances[slot] = {word, mask, is_short ? *word & mask : 1};
    if (is_short) store(kept_reads[slot].contents, size, load(reinterpret_cast<void*>(address), size));
    else memcpy(kept_reads[slot].contents, reinterpret_cast<void*>(address), size);
}

__attribute__((noinline)) void announce_if_changed(uint64_t slot)
{
    const KeptRead& read = kept_reads[slot];
    void* const bytes = reinterpret_cast<void*>(kept_ranges[slot].start);
    const uint64_t size = kept_ranges[slot].bytes;
    if (!memcmp(read.contents, bytes, size)) return;
    // Python expects to hear of a store before it is made.
    char stored[kLongestKept];
    memcpy(stored, bytes, size);
    memcpy(bytes, read.contents, size);
    announce({kept_ranges[slot], read.alignment, read.is_element, read.frames}, true);
    memcpy(bytes, stored, size);
    keep_contents(slot);
}

__attribute__((noinline)) void announce_silent_writes()
{
    for (uint64_t slot = 0, count = kept_count(); slot < count; ++slot) {
        if (const Glance& glance = glances[slot]; (*glance.word & glance.mask) != glance.bits) announce_if_changed(slot);
    }
}

}  // namespace

void touch_by_pointer(const PointerAccess& access, bool writes)
{
    announce_silent_writes();
    const Range range = access.range;
    for (uint64_t slot = 0, count = kept_count(); slot < count; ++slot) {
        if (!meet(kept_ranges[slot], range)) continue;
        kept_ranges[slot] = {};
        glances[slot] = {&reads_kept, 0, 0};
    }
    announce(access, writes);
    if (writes) return;
    watch_data(reinterpret_cast<const void*>(range.start), range.bytes);
    if (range.bytes > kLongestKept) return;
    const uint64_t slot = reads_kept++ % kMostReads;
    KeptRead& read = kept_reads[slot];
    read.alignment = access.alignment;
    read.is_element = access.is_element;
    read.frames.count = access.frames.count;
    for (int i = 0; i < access.frames.count; ++i) read.frames.addresses[i] = access.frames.addresses[i];
    kept_ranges[slot] = range;
    keep_contents(slot);
}

void settle_pointers()
{
    if (!reads_kept || !in_kernel()) return;  // A signal's handler has a stack of its own.
    announce_silent_writes();
    reads_kept = 0;
}

void forget_pointers() { reads_kept = 0; }

}  // namespace ascdiff
