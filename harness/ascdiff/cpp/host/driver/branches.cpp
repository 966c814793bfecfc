// Which branches host code takes, and when it has taken too many.
#include <sys/mman.h>

#include "driver.h"

namespace ascdiff {

uintptr_t last_branch;
std::vector<uintptr_t> loop_branches;

namespace {

// A branch of the user's counts as this many of the standard library's, whose containers take many.
constexpr int64_t OWN = 8;
constexpr int64_t LIMIT = OWN * 20'000'000;
// After the limit, it runs on for this long to find which function has the loop.
constexpr int64_t WATCHED = 200'000;
// Two calls of the hook are at least this many bytes apart.
constexpr size_t SPACING = 4;

int64_t spent;
uintptr_t first_address, address_count, outermost_frame;
// For each address, 1 more than its position in `taken`.
uint32_t* numbers;
char* taken;
size_t count;

template <class T>
T* zeroed(size_t length)
{
    return static_cast<T*>(mmap(nullptr, (length + 1) * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

// The loop is in the outermost frame that still takes branches.
__attribute__((noinline)) void watch_loop(uintptr_t address, uintptr_t frame)
{
    static int64_t watched;
    leave_heap();
    if (frame > outermost_frame) outermost_frame = frame, loop_branches.clear();
    const bool is_loop = frame == outermost_frame;
    if (is_loop && std::find(loop_branches.begin(), loop_branches.end(), address) == loop_branches.end()) {
        loop_branches.push_back(address);
    }
    if (++watched < WATCHED || (!is_loop && watched < 2 * WATCHED)) return;
    if (!is_loop) {  // That frame was only passed through, so look again.
        watched = outermost_frame = 0;
        return;
    }
    fail("hang", "it is still running after %d million branches", int(LIMIT / OWN / 1'000'000));
}

}  // namespace

// The file has the address after each call of the hook in the user's functions, in rising order.
void load_branches(const char* file)
{
    std::vector<uint64_t> addresses;
    if (FILE* stream = fopen(file, "rb")) {
        for (uint64_t address; fread(&address, sizeof address, 1, stream);) addresses.push_back(address);
        fclose(stream);
    }
    count = addresses.size();
    taken = zeroed<char>(count);
    if (!count) return;
    first_address = addresses.front();
    address_count = addresses.back() - first_address + 1;
    numbers = zeroed<uint32_t>(address_count / SPACING);
    for (size_t index = 0; index < count; ++index) numbers[(addresses[index] - first_address) / SPACING] = index + 1;
}

void reset_branches()
{
    memset(taken, 0, count);
    spent = last_branch = 0;
}

std::string_view branches_taken() { return {taken, count}; }

void spend(size_t branches) { spent += OWN * branches; }

}  // namespace ascdiff

extern "C" void __sanitizer_cov_trace_pc()
{
    using namespace ascdiff;
    const uintptr_t address = uintptr_t(__builtin_return_address(0));
    if (address - first_address < address_count) {
        if (const uint32_t number = numbers[(address - first_address) / SPACING]) {
            taken[number - 1] = 1, last_branch = address, spent += OWN - 1;
        }
    }
    if (++spent > LIMIT) watch_loop(address, uintptr_t(__builtin_frame_address(0)));
}
