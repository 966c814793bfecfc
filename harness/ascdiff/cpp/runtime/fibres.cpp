// Kernels' libraries, and the stacks that their cores run on.
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "threads.h"

namespace ascdiff {

Shared shared;
Library* library;
Fibre* fibre;
uint32_t launches;
PyObject* decoders;
// For a debugger's conditions: the core that is running.
extern "C" { __attribute__((visibility("default"))) int ascdiff_core; }

namespace {

// A device has 32 KiB, but unoptimised code needs more. The guard is wider than any sane frame.
constexpr size_t kStackBytes = 1 << 20, kGuardBytes = 1 << 20, kDeviceStackBytes = 32 << 10;

// swapcontext would make a system call at each switch, so it only starts a fibre.
jmp_buf python;
Outcome last_outcome;
Fibre* being_made;
Place outside_any_launch;

void run_fibre()
{
    if (!_setjmp(being_made->home)) _longjmp(python, 1);
    // So that an uninitialised variable cannot depend on an earlier launch.
    char* volatile junk = static_cast<char*>(__builtin_frame_address(0)) - kDeviceStackBytes;
    memset(junk, 0xfe, kDeviceStackBytes - 512);
    library->enter(shared.arguments);
    settle_pointers();
    end_scalar_run();
    leave(kEnded);
}

int measure(dl_phdr_info* loaded, size_t, void* wanted)
{
    Library& found = *static_cast<Library*>(wanted);
    uint64_t end = 0, writable = 0, fixed_end = 0;
    for (const ElfW(Phdr)* part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; ++part) {
        if (part->p_type == PT_GNU_RELRO) fixed_end = part->p_vaddr + part->p_memsz;
        if (part->p_type != PT_LOAD) continue;
        writable = part->p_vaddr;  // Variables are in the last segment.
        end = part->p_vaddr + part->p_memsz;
    }
    const Range image{loaded->dlpi_addr, end};
    if (!image.has(uint64_t(found.enter))) return 0;
    if (writable < fixed_end) writable = fixed_end;
    found.base = image.start;
    found.image = image;
    found.variables = {image.start + writable, end - writable};
    return 1;
}

}  // namespace

Outcome switch_to(Fibre* next, jmp_buf where)
{
    words_written = 0;
    fibre = next;
    ascdiff_core = next->place.index;
    if (!_setjmp(python)) _longjmp(where, 1);
    return last_outcome;
}

void leave(Outcome outcome)
{
    if (!fibre || _setjmp(fibre->paused)) return;
    fibre = nullptr;
    last_outcome = outcome;
    _longjmp(python, 1);
}

void pause_core()
{
    end_scalar_run();
    leave(kPaused);
}

Place& place()
{
    if (fibre) return fibre->place;
    refuse_device_code();
    return outside_any_launch;
}

EXPORTED Shared* ascdiff_shared() { return &shared; }

EXPORTED Library* ascdiff_adopt(void (*enter)(const uint64_t*), int64_t number, bool keeps_variables)
{
    Library* adopted = static_cast<Library*>(calloc(1, sizeof(Library)));
    adopted->enter = enter;
    adopted->number = number;
    dl_iterate_phdr(measure, adopted);
    adopted->last_launch_of_block = static_cast<uint32_t*>(calloc(adopted->image.bytes / 4 + 1, sizeof(uint32_t)));
    if (!keeps_variables) {
        adopted->initial_variables = static_cast<char*>(malloc(adopted->variables.bytes));
        memcpy(adopted->initial_variables, (void*)adopted->variables.start, adopted->variables.bytes);
    }
    return adopted;
}

EXPORTED void ascdiff_variables(const Library* adopted, Range* found) { *found = adopted->variables; }

EXPORTED void ascdiff_release(Library* adopted)
{
    free(adopted->last_launch_of_block);
    free(adopted->initial_variables);
    free(adopted);
}

// Null if there is no memory for one.
EXPORTED Fibre* ascdiff_make_fibre()
{
    char* low = static_cast<char*>(mmap(nullptr, kGuardBytes + kStackBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (low == MAP_FAILED || mprotect(low + kGuardBytes, kStackBytes, PROT_READ | PROT_WRITE)) return nullptr;
    being_made = static_cast<Fibre*>(calloc(1, sizeof(Fibre)));
    being_made->stack = {uint64_t(low), kGuardBytes + kStackBytes};
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {low + kGuardBytes, 0, kStackBytes};
    context.uc_link = nullptr;
    makecontext(&context, run_fibre, 0);
    if (!_setjmp(python)) setcontext(&context);
    return being_made;
}

EXPORTED void ascdiff_launch(Library* launched, PyObject* decoders_by_signature)
{
    prepare_thread();
    library = launched;
    decoders = decoders_by_signature;
    ++launches;
    forget_threads();
    forget_pointers();
    forget_scalar_run();
    shared.blocks_reached = 0;
    if (library->initial_variables) {
        memcpy((void*)library->variables.start, library->initial_variables, library->variables.bytes);
    }
}

}  // namespace ascdiff
