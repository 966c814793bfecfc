// The scalar pipe's accesses. elements.cpp and pointers.cpp take them from the kernel, and
// scalar_runs.cpp makes those that Python need not see one by one.
#pragma once

#include "buffers.h"
#include "threads.h"

namespace ascdiff {

// As in ascdiff.backends.source.scalars.
enum Route : uint8_t { kLocalTensor, kGlobalTensor, kPointer, kElementPointer };

struct Form {
    bool operator==(const Form& other) const { return !memcmp(this, &other, sizeof(Form)); }
    Route route;
    bool writes;
    uint8_t size, alignment;
};

// A place in a kernel that makes scalar accesses, all with one signature.
struct Spot {
    struct Key { uint64_t words[4]; } key;
    int64_t signature;  // Zero until one of its accesses has gone to Python.
    Token token;        // Of the values that it reads or writes.
    bool has_sign;
    uint8_t lease;      // The one that it used last.
};

Spot& spot_of(Spot::Key key);
void forget_spots();

// True if Python need not hear of this access now. The caller then moves the data.
// `origin` is the tensor's, or for a pointer the address again.
bool join_run(Spot& spot, Form form, uint64_t origin, uint64_t address);

// Lives for as long as an access goes to Python as a call of its own.
class PlainAccess {
public:
    explicit PlainAccess(Spot* spot);
    ~PlainAccess();

private:
    Spot* spot_;
    int64_t streak_;
};

// False where an access is no step of a core, or its signature depends on its callers.
inline bool may_join_runs() { return fibre && shared.recorded != kWithCallers && !threads.are_running; }

}  // namespace ascdiff
