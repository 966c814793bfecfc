// The host code of a whole program: its calls, its accesses to ACL's memory, and how it ends.
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "runtime.h"

namespace ascdiff {

// ascdiff.execute.native has the same three.
constexpr int kMostHostFrames = 32;
struct HostFrames {
    int64_t count;
    uint64_t offsets[kMostHostFrames];  // In the program's library, innermost first.
};
struct Crash {  // In memory that the parent process shares.
    char message[256];
    HostFrames frames;
};
struct Host {
    int64_t (*answer)(const char* name, const uint64_t* words, int64_t count, const HostFrames*);
    Range device, pinned;
    const uint8_t* allowed;  // For each byte of `pinned`: 1 if the host may read it, and 2 if write.
    Crash* crash;
};

namespace {

constexpr int64_t kNotInitialised = 100001;
constexpr int kChangedByPython[] = {SIGINT, SIGPIPE, SIGXFSZ}, kFatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
Host host;
Range program;

void find_frames(HostFrames& found)
{
    void* returns[4 * kMostHostFrames];
    found.count = 0;
    for (int i = 0, depth = backtrace(returns, 4 * kMostHostFrames); i < depth && found.count < kMostHostFrames; ++i) {
        // A return address may be on the line after its call.
        if (program.has(uint64_t(returns[i]))) found.offsets[found.count++] = uint64_t(returns[i]) - 1 - program.start;
    }
}

void on_host_signal(int number)
{
    signal(number, SIG_DFL);  // In case the unwinder faults too.
    end_host(number == SIGABRT ? "the program aborts" : "the program crashes: ", number == SIGABRT ? "" : strsignal(number));
}

}  // namespace

bool on_host() { return !in_kernel(); }

// A lone kernel's library may make such calls as it is loaded, and they do nothing.
void refuse_device_code()
{
    if (host.answer) end_host("host code runs a kernel's code; launch the kernel with <<<...>>>");
}

uint64_t offset_in_program(const void* address) { return address ? uint64_t(address) - program.start : 0; }

int64_t call_host(const char* name, const uint64_t* words, int count)
{
    if (in_kernel()) {
        begin_record_at_caller("ascdiff::crash");
        emit(kText, "a kernel cannot call the host's function {}", 0);
        emit(kText, name, 0);
        await_python();
    }
    if (!host.answer) return kNotInitialised;
    HostFrames frames;
    find_frames(frames);
    return host.answer(name, words, count, &frames);
}

void end_host(const char* message, const char* detail)
{
    if (!host.crash) abort();
    snprintf(host.crash->message, sizeof(host.crash->message), "%s%s", message, detail);
    find_frames(host.crash->frames);
    fflush_unlocked(stdout);
    _exit(1);
}

EXPORTED void ascdiff_touch_on_host(uint64_t address, uint64_t size, bool writes)
{
    if (host.pinned.has(address)) {
        const uint64_t first = address - host.pinned.start;
        uint64_t fine = 0;
        while (fine < size && first + fine < host.pinned.bytes && host.allowed[first + fine] >> writes & 1) ++fine;
        if (fine == size) return;
    } else if (!size || !host.device.has(address)) {
        return;
    }
    const uint64_t words[] = {address, size, writes};
    call_host("touch", words, 3);
}

void copy_unchecked(void* to, const void* from, uint64_t size) { memcpy(to, from, size); }

void hide_host_addresses(void* argument, uint64_t size)
{
    for (char* at = static_cast<char*>(argument); size >= 8; at += 8, size -= 8) {
        uint64_t word;
        memcpy(&word, at, 8);
        if (program.has(word)) word ^= 1ull << 54;
        memcpy(at, &word, 8);
    }
}

EXPORTED void ascdiff_program_is_at(uint64_t start, uint64_t end) { program = {start, end - start}; }

// Gives this process the signals and the output of a C++ program, in place of Python's.
EXPORTED void ascdiff_become_host(const Host* given)
{
    host = *given;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (int number : kChangedByPython) signal(number, SIG_DFL);
    HostFrames first;
    find_frames(first);  // The first unwinding loads a library, which a signal's handler must not.
    struct sigaction ours{};
    ours.sa_handler = on_host_signal;
    ours.sa_flags = SA_ONSTACK | SA_NODEFER;
    for (int number : kFatal) sigaction(number, &ours, nullptr);
    ascdiff_take_signals();
    prepare_thread();
}

}  // namespace ascdiff
