// A kernel's prints become records, and those of a program's host code go to the C library.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime.h"

// As in ascdiff/printing.h.
#define SHARED __attribute__((visibility("default")))

namespace ascdiff {
namespace {

constexpr uint64_t kLongestString = 30 << 10;

uint32_t launch_without_room;

// -1 unless the address is in memory that holds a kernel's strings.
int64_t length_of_string(const char* text)
{
    const uint64_t address = uint64_t(text), frame = uint64_t(__builtin_frame_address(0));
    const Range stack_in_use{frame, fibre->stack.start + fibre->stack.bytes - frame};
    const Range readable[] = {library->image, stack_in_use, shared.memory};
    for (const Range& range : readable) {
        if (!range.has(address)) continue;
        const uint64_t rest = range.start + range.bytes - address;
        return strnlen(text, rest < kLongestString ? rest : kLongestString);
    }
    return -1;
}

}  // namespace

SHARED bool begin_print(const char* name)
{
    if (!in_kernel() || launch_without_room == launches) return false;
    begin_record("", 0, "", name);  // With no line, loops.cpp does not take it for progress.
    return true;
}

SHARED void emit_string(const char* text)
{
    emit(kStruct, "String", 2);
    emit(kSigned, nullptr, int64_t(text));
    emit(kSigned, nullptr, length_of_string(text));
}

// It waits, since the kernel may go on to change a string. Python says whether there is room for more.
SHARED void end_print()
{
    emit(kReply, "bool", 0);
    if (!await_unwatched_reply()) launch_without_room = launches;
}

// The linker sends calls of these C functions here; ascdiff.cpp.compiler lists them. A kernel comes
// here with no arguments, since the header's template takes the other calls.
EXPORTED int __wrap_printf(const char* format, ...)
{
    if (!in_kernel()) {
        va_list arguments;
        va_start(arguments, format);
        const int result = vprintf(format, arguments);
        va_end(arguments);
        return result;
    }
    if (begin_print("printf")) {
        emit_string(format);
        end_print();
    }
    return 0;
}

EXPORTED int __wrap_puts(const char* text)
{
    if (!in_kernel()) return puts(text);
    if (begin_print("printf")) {
        emit(kText, "%s\n", 0);
        emit_string(text);
        end_print();
    }
    return 0;
}

EXPORTED int __wrap_putchar(int character)
{
    if (!in_kernel()) return putchar(character);
    if (begin_print("printf")) {
        emit(kText, "%c", 0);
        emit(kSigned, nullptr, character);
        end_print();
    }
    return 0;
}

}  // namespace ascdiff
