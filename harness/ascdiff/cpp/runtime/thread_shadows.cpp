// Which thread last used each part of a buffer, and the batches that Python gets of that.
#include <stdlib.h>

#include "thread_accesses.h"

namespace ascdiff {
namespace {

constexpr int kThreadBits = 11;

List<Shadow*> shadows;
List<int64_t> runs;

__attribute__((noinline)) Shadow& shadow_of(BufferWindow& window)
{
    for (uint64_t i = shadows.count; !window.shadow && i--;) {
        const Range& range = shadows.items[i]->range;
        if (range.start == window.range.start && range.bytes == window.range.bytes) window.shadow = shadows.items[i];
    }
    if (!window.shadow) {
        shadows.add(window.shadow = static_cast<Shadow*>(zeroed(sizeof(Shadow))));
        *window.shadow = {window.range, 5};
    }
    return *window.shadow;
}

uint64_t cell_count(const Shadow& shadow) { return (shadow.range.bytes >> shadow.shift) + 1; }

__attribute__((noinline)) void split_cells(Shadow& shadow, int shift)
{
    const int by = shadow.shift - shift;
    const uint64_t before = cell_count(shadow);
    shadow.shift = shift;
    for (int kind = 0; kind < kKinds; ++kind) {
        Uses* wide = shadow.cells[kind];
        if (!wide) continue;
        Uses* narrow = shadow.cells[kind] = static_cast<Uses*>(zeroed((before << by) * sizeof(Uses)));
        for (uint64_t cell = 0; cell < before; ++cell) {
            for (int part = 0; wide[cell].latest.time && part < 1 << by; ++part) narrow[(cell << by) + part] = wide[cell];
        }
        free(wide);
        List<uint64_t>& touched = shadow.touched[kind];
        for (uint64_t i = 0, listed = touched.count; i < listed; ++i) {
            const uint64_t first = touched.items[i] <<= by;
            for (int part = 1; part < 1 << by; ++part) touched.add(first + part);
        }
    }
}

}  // namespace

void forget_shadows()
{
    for (Shadow* shadow : shadows) {
        for (int kind = 0; kind < kKinds; ++kind) {
            free(shadow->cells[kind]);
            free(shadow->touched[kind].items);
        }
        free(shadow);
    }
    shadows.count = 0;
}

Shadow& shadow_for(BufferWindow& window, const Access& access)
{
    Shadow& shadow = window.shadow ? *window.shadow : shadow_of(window);
    const uint64_t offset = access.address - window.range.start;
    if (const int shift = __builtin_ctzll(offset | access.size); shift < shadow.shift) split_cells(shadow, shift);
    Uses*& own = shadow.cells[access.kind];
    if (!own) own = static_cast<Uses*>(zeroed(cell_count(shadow) * sizeof(Uses)));
    return shadow;
}

// One record for each line that has used the cells. Python reads each cell's offset and last thread.
void hand_over(Shadow& shadow, Kind kind)
{
    const char* names[] = {"ascdiff::threads_read", "ascdiff::threads_write", "ascdiff::threads_atomic"};
    for (List<uint64_t>& cells = shadow.touched[kind]; cells.count;) {
        const uint16_t site = shadow.cells[kind][*cells.items].latest.site;
        uint64_t others = 0, lowest = ~0ull, highest = 0;
        runs.count = 0;
        for (const uint64_t cell : cells) {
            const Use use = shadow.cells[kind][cell].latest;
            if (use.site != site) {
                cells.items[others++] = cell;
                continue;
            }
            runs.add(cell << shadow.shift << kThreadBits | use.thread);
            if (cell < lowest) lowest = cell;
            if (cell > highest) highest = cell;
        }
        cells.count = others;
        threads_shared.window = shadow.range;
        threads_shared.runs = int64_t(runs.items);
        threads_shared.run_count = runs.count;
        threads_shared.run_bytes = 1 << shadow.shift;
        tell_python(sites.items[site].frames, names[kind], shadow.range.start + (lowest << shadow.shift),
                    (highest + 1 - lowest) << shadow.shift);
    }
}

}  // namespace ascdiff
