// What the runtime offers to a kernel's library: records of calls, which Python decodes and runs.
#pragma once

#include <stdint.h>

#pragma GCC visibility push(default)
namespace ascdiff {

// A record is a run of tokens. The number of a lower-case token travels with each record. All else
// is the record's signature, which Python reads once and turns into a decoder.
enum Token : char {
    kFile = 'F',       // text: the file; number: the line
    kFunction = 'U',   // text: the calling function
    kFrame = 'A',      // number: a code address, where the compiler gave no file and line
    kName = 'N',       // text: the call
    kNone = 'O',
    kText = 'T',       // text
    kEnumerator = 'E', // text: the enumeration as declared; number: the value
    kDType = 'D',      // text: numpy's name
    kTuple = 'P',      // number: how many arguments follow
    kStruct = 'S',     // text: its name; number: how many fields follow
    kReply = 'R',      // text: a dtype, or "LocalTensor"
    kSigned = 'i',
    kUnsigned = 'u',   // too large for kSigned
    kBool = 'b',
    kFloat = 'f',      // text: the dtype; number: the bits
    kValue = 'v',      // number: the slot of a value that Python keeps
    kResult = 'r',     // number: the slot that receives a result
};

struct Place {
    int64_t index, count;
    uint64_t ub, workspace;
    void* pipe;  // The core's latest TPipe.
    void* allocator;  // The TPipe whose count of used bytes Python has.
};

void begin_record(const char* file, int line, const char* function, const char* name);
void emit(Token token, const char* text, int64_t number);
void end_record();
// Ends the record and waits until Python has run it.
const void* await_reply();
// GetValue and SetValue, given the fields of the tensor.
class Site;
struct Int;
struct ElementType { const char* name; uint64_t size; };
const void* get_local(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t nbytes, uint64_t origin);
void set_local(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t nbytes, uint64_t origin,
               const void* value);
const void* get_global(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t origin);
void set_global(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t origin, const void* value);
// Until the next call that has no reply, an access to these bytes is one of `tensor(i)`.
void mark_element(uint64_t address, uint64_t size);
// Lets the other cores run.
void pause_core();
Place& place();

// For the host code of a whole program.
bool on_host();
// Has ascdiff.execute make the call of that name. Outside `ascdiff exec` it gives an error code.
int64_t call_host(const char* name, const uint64_t* words, int count);
[[noreturn]] void end_host(const char* message, const char* detail = "");
uint64_t offset_in_program(const void* address);
void copy_unchecked(void* to, const void* from, uint64_t size);
// Turns each address of one of the program's own variables into a wild one, as it is on a card.
void hide_host_addresses(void* argument, uint64_t size);

}  // namespace ascdiff
#pragma GCC visibility pop
