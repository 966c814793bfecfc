// Linked into a whole program, with no checks compiled in. It uses no standard header, to build quickly.

using Size = __SIZE_TYPE__;
using Word = __UINT64_TYPE__;

extern "C" {

[[noreturn]] void __real_exit(int status);
extern char** environ;
__attribute__((visibility("hidden"))) extern char __ehdr_start, _end;
void ascdiff_touch_on_host(Word address, Word size, bool writes);
void ascdiff_program_is_at(void* start, void* end);
__attribute__((visibility("hidden"))) int programs_main(int count, char** arguments, char** environment) asm("main");

// Before the program's own constructors, which may call ACL.
__attribute__((constructor(101))) static void announce() { ascdiff_program_is_at(&__ehdr_start, &_end); }

void ascdiff_run_main(int count, char** arguments) { __real_exit(programs_main(count, arguments, environ)); }

// Starts a core on what ascdiff/launches.h has prepared.
void ascdiff_enter(const Word* words) { reinterpret_cast<void (*)(Word)>(words[0])(words[1]); }

// These library functions have no checks compiled in, and programs pass their results to them.
// ascdiff.cpp.whole_program has the linker send them here.
#define WRAP(Result, name, parameters, arguments, touches)                \
    Result __real_##name parameters;                                      \
    __attribute__((visibility("hidden"))) Result __wrap_##name parameters \
    {                                                                     \
        Result result = __real_##name arguments;                          \
        touches;                                                          \
        return result;                                                    \
    }
#define READS(address, size) ascdiff_touch_on_host(Word(address), size, false)
#define WRITES(address, size) ascdiff_touch_on_host(Word(address), size, true)

WRAP(int, memcmp, (void* a, void* b, Size size), (a, b, size), (READS(a, size), READS(b, size)))
WRAP(long, write, (int file, void* from, Size size), (file, from, size), READS(from, size))
WRAP(long, read, (int file, void* to, Size size), (file, to, size), WRITES(to, result > 0 ? result : 0))
WRAP(Size, fwrite, (void* from, Size size, Size count, void* file), (from, size, count, file), READS(from, size * count))
WRAP(Size, fread, (void* to, Size size, Size count, void* file), (to, size, count, file), WRITES(to, size * result))
// std::istream::read and gcount, std::streambuf::sgetn, and std::ostream::write
long _ZNKSi6gcountEv(void* stream);
WRAP(void*, _ZNSi4readEPcl, (void* stream, void* to, long size), (stream, to, size), WRITES(to, _ZNKSi6gcountEv(stream)))
WRAP(long, _ZNSt15basic_streambufIcSt11char_traitsIcEE5sgetnEPcl, (void* stream, void* to, long size), (stream, to, size), WRITES(to, result))
WRAP(void*, _ZNSo5writeEPKcl, (void* stream, void* from, long size), (stream, from, size), READS(from, size))
}
