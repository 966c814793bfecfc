// Runs a core, and calls the Python decoder of each record that it writes. A loop in Python would
// cost more than most of the calls.
#include "threads.h"

// The interpreter that loads this has these. Declaring them spares users Python's own headers.
extern "C" {
PyObject* PyLong_FromLongLong(long long);
unsigned long long PyLong_AsUnsignedLongLongMask(PyObject*);
int PyIndex_Check(PyObject*);
PyObject* PyObject_GetItem(PyObject*, PyObject* key);
PyObject* PyObject_Vectorcall(PyObject*, PyObject* const* arguments, size_t count, PyObject* names);
PyObject* PyTuple_GetItem(PyObject*, ptrdiff_t);
void Py_DecRef(PyObject*);
PyObject* PyErr_Occurred();
}

namespace ascdiff {
namespace {

// Null if Python raised an exception.
PyObject* decode(int64_t signature, const int64_t* numbers, int64_t count)
{
    shared.signature = signature;
    PyObject* arguments[kMaxRecordWords];
    int made = 0;
    while (made < count && (arguments[made] = PyLong_FromLongLong(numbers[made]))) ++made;
    PyObject* key = made == count ? PyLong_FromLongLong(signature) : nullptr;
    PyObject* decoder = key ? PyObject_GetItem(decoders, key) : nullptr;
    PyObject* result = decoder ? PyObject_Vectorcall(decoder, arguments, count, nullptr) : nullptr;
    Py_DecRef(decoder);
    Py_DecRef(key);
    while (made) Py_DecRef(arguments[--made]);
    return result;
}

// A number, or the three of a LocalTensor.
bool take_reply(PyObject* result)
{
    if ((reply_is_number = PyIndex_Check(result))) {
        reply[0] = PyLong_AsUnsignedLongLongMask(result);
    } else {
        for (int i = 0; i < 3; ++i) reply[i] = PyLong_AsUnsignedLongLongMask(PyTuple_GetItem(result, i));
    }
    return !PyErr_Occurred();
}

Outcome run(Fibre* running, jmp_buf from)
{
    show_block_index(running->place);
    for (;; from = running->paused) {
        const Outcome outcome = switch_to(running, from);
        for (const int64_t *record = records, *alone = records, *end = records + words_written; record < end;) {
            if (record >= alone) {
                const Progress progress = run_stretch(record, end);
                if (!progress.done) return kEnded;
                alone = progress.alone;
                if (progress.done > record) {
                    record = progress.done;
                    continue;
                }
            }
            if (!record[0]) forget_traits(record[2]);
            PyObject* result = decode(record[0], record + 2, record[1]);
            record += 2 + record[1];
            const bool succeeded = result && (outcome != kAsks || record < end || take_reply(result));
            Py_DecRef(result);
            if (!succeeded) return kEnded;  // ctypes raises the exception.
        }
        if (outcome == kPaused || outcome == kEnded) return outcome;
    }
}

}  // namespace

// These two say whether the core has paused at a SyncAll, and so is to be resumed.
EXPORTED bool ascdiff_start(Fibre* started)
{
    started->place = {shared.index, shared.cores, uint64_t(shared.ub), uint64_t(shared.workspace), nullptr};
    started->sync_alls = started->array_count = 0;
    started->dynamic_bytes = -1;
    elements_marked = 0;
    start_watching(started);
    return run(started, started->home) == kPaused;
}

EXPORTED bool ascdiff_resume(Fibre* resumed, bool after_sync_all)
{
    resumed->sync_alls += after_sync_all;
    return run(resumed, resumed->paused) == kPaused;
}

}  // namespace ascdiff
