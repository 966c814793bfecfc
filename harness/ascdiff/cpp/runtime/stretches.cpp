// Plans a stretch of register calls, so that Python can make each call once for many iterations.
//
// Each result gets a number, whatever variable holds it, and so only a true use of a value orders
// two calls. Calls from one place in the source that are ready together form a group. Nothing here
// knows what a call means, or which memory it touches: kernels_py/ascendc/batch sees to that, and
// its plan.py describes the words that this file writes.
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

extern "C" {
PyObject* PyLong_FromLongLong(long long);
long long PyLong_AsLongLong(PyObject*);
PyObject* PyBytes_FromStringAndSize(const char*, ptrdiff_t);
PyObject* PyDict_GetItem(PyObject*, PyObject* key);
PyObject* PyObject_GetAttrString(PyObject*, const char*);
PyObject* PyObject_Vectorcall(PyObject*, PyObject* const* arguments, size_t count, PyObject* names);
PyObject* PyTuple_GetItem(PyObject*, ptrdiff_t);
void Py_DecRef(PyObject*);
void PyErr_Clear();
}

namespace ascdiff {
namespace {
namespace stretch {

// Rough times, in which a load that runs alone takes 1: for a stretch, for a group that runs as one
// call, and on top of its own for a call that runs alone in the middle of a batch.
constexpr int64_t kStretchCost = 80, kGroupCost = 30, kAloneCost = 3;
constexpr int kMostCalls = kLongestStretch / 3, kMostValues = kLongestStretch;
constexpr int kMostSites = 512, kMostVariables = 512, kTraitsKept = 1 << 10;

// As kernels_py.ascendc.batch.sites.Traits.
enum Kind { kEndsStretch, kCopy, kAlone, kTogether };
struct Traits { int64_t kind, reads, results, cost, names_its_source; };

struct KeptTraits { int64_t signature; Traits traits; } kept[kTraitsKept];

struct Call {
    const int64_t* words;
    int site;
    int first_use, first_result;
    int waits_for;   // Operands that are yet to be made.
    int height;      // The longest chain of calls that waits for it.
    int first_user;  // In `uses`, or -1.
    int next_ready;
};

struct Use { int value, user, next_user; };

struct Made {
    int maker;  // A call, or -1 for what a variable held before the stretch.
    int number;  // In the plan.
    bool is_named;  // A store has noted which variable holds it.
    int64_t holder;
};

struct Site {
    int64_t signature, argument_count;
    Traits traits;
    int left, ready, first_ready, last_ready, height;
};

struct Variable { int64_t address; int first, latest; bool is_assigned; };
struct Group { int site, first, rows; bool is_together; };

// Numbers the keys that it is given, from 0 on.
template <int kMost> struct Numbering {
    void clear() { memset(slots, 0, sizeof(slots)), count = 0; }
    int of(int64_t key)
    {
        for (uint64_t at = uint64_t(key) * 0x9e3779b97f4a7c15 >> 40;; ++at) {
            int16_t& slot = slots[at % (2 * kMost)];
            if (!slot) keys[count++] = key, slot = count;
            if (keys[slot - 1] == key) return slot - 1;
        }
    }
    int16_t slots[2 * kMost];
    int64_t keys[kMost];
    int count;
};

Call calls[kMostCalls];
Use uses[kMostValues];
Made values[kMostValues];
Site sites[kMostSites];
Variable variables[kMostVariables];
Group groups[kMostCalls];
int order[kMostCalls];
Numbering<kMostSites> site_numbers;
Numbering<kMostVariables> variable_numbers;
int call_count, use_count, value_count, group_count;
int64_t plan[7 * kMostCalls + 2 * kMostValues + 4 * kMostVariables + 3];

// A borrowed reference, or null if Python has not learnt the signature.
PyObject* decoder_of(int64_t signature)
{
    PyObject* key = PyLong_FromLongLong(signature);
    PyObject* decoder = key ? PyDict_GetItem(decoders, key) : nullptr;
    Py_DecRef(key);
    return decoder;
}

const Traits& traits_of(int64_t signature)
{
    KeptTraits& entry = kept[signature / 2 % kTraitsKept];
    if (entry.signature == signature) return entry.traits;
    entry = {signature, {kEndsStretch}};
    PyObject* decoder = decoder_of(signature);
    if (PyObject* given = decoder ? PyObject_GetAttrString(decoder, "traits") : nullptr) {
        const auto field = [given](int i) { return int64_t(PyLong_AsLongLong(PyTuple_GetItem(given, i))); };
        entry.traits = {field(0), field(1), field(2), field(3), field(4)};
        Py_DecRef(given);
    } else {
        PyErr_Clear();
    }
    return entry.traits;
}

const int64_t* after(const int64_t* record) { return record + 2 + record[1]; }

bool ends_stretch(const int64_t* record)
{
    // A signature is spelt out again when another has taken its place, and then it changes nothing.
    return record[0] ? traits_of(record[0]).kind == kEndsStretch : !decoder_of(record[2]);
}

// Where the stretch ends, if it is too short to gain from a plan. Otherwise null.
const int64_t* end_if_short(const int64_t* record, const int64_t* end)
{
    for (int64_t cost = 0; record < end && !ends_stretch(record); record = after(record)) {
        if (record[0] && (cost += traits_of(record[0]).cost) > kStretchCost + kGroupCost) return nullptr;
    }
    return record;
}

int new_value(int maker, int64_t holder)
{
    values[value_count] = {maker, 0, false, holder};
    return value_count++;
}

Variable& variable_at(int64_t address)
{
    const int known = variable_numbers.count, number = variable_numbers.of(address);
    if (number == known) variables[number] = {address, -1, -1, false};
    return variables[number];
}

int value_in(int64_t address)
{
    Variable& variable = variable_at(address);
    if (variable.latest < 0) variable.first = variable.latest = new_value(-1, 0);
    return variable.latest;
}

void assign(int64_t address, int value)
{
    Variable& variable = variable_at(address);
    variable.latest = value;
    variable.is_assigned = true;
    values[value].holder = address;
}

void add_call(const int64_t* record, const Traits& traits)
{
    const int known = site_numbers.count, site = site_numbers.of(record[0]), index = call_count++;
    if (site == known) sites[site] = {record[0], record[1] - traits.results, traits, 0, 0, -1, -1, 0};
    ++sites[site].left;
    Call& call = calls[index] = {record + 2, site, use_count, 0, 0, 0, -1, -1};
    for (uint64_t reads = traits.reads; reads; reads &= reads - 1) {
        const int value = value_in(call.words[__builtin_ctzll(reads)]), maker = values[value].maker;
        if (traits.names_its_source && use_count == call.first_use) values[value].is_named = true;
        uses[use_count] = {value, index, maker < 0 ? -1 : calls[maker].first_user};
        if (maker >= 0) calls[maker].first_user = use_count, ++call.waits_for;
        ++use_count;
    }
    call.first_result = value_count;
    for (int64_t i = sites[site].argument_count; i < record[1]; ++i) assign(call.words[i], new_value(index, 0));
}

// Finds which call made each operand. It gives the first record that it has not taken.
const int64_t* connect(const int64_t* record, const int64_t* end, int most_calls)
{
    call_count = use_count = value_count = 0;
    site_numbers.clear();
    variable_numbers.clear();
    for (; record < end && call_count < most_calls && !ends_stretch(record); record = after(record)) {
        if (!record[0]) continue;
        const bool is_full = site_numbers.count == kMostSites || variable_numbers.count + record[1] > kMostVariables;
        if (is_full || use_count + value_count + 2 * record[1] > kMostValues) break;
        if (const Traits& traits = traits_of(record[0]); traits.kind != kCopy) {
            add_call(record, traits);
        } else if (const int value = value_in(record[2]); !values[value].is_named) {
            assign(record[3], value);
        } else {
            break;  // In a batch a value has one holder, its last, and that store needs the one before.
        }
    }
    return record;
}

void make_ready(int index)
{
    Site& site = sites[calls[index].site];
    (site.ready++ ? calls[site.last_ready].next_ready : site.first_ready) = index;
    site.last_ready = index;
    if (calls[index].height > site.height) site.height = calls[index].height;
}

// A site whose calls are all ready cannot gain by waiting. Failing that, a chain such as a running
// sum goes first, so that the calls which hang from it pile up.
int next_site()
{
    int best = -1;
    for (int i = 0; i < site_numbers.count; ++i) {
        if (!sites[i].ready) continue;
        if (sites[i].ready == sites[i].left) return i;
        if (best < 0 || sites[i].height > sites[best].height) best = i;
    }
    return best;
}

void sort(int* indices, int count)
{
    for (int i = 1; i < count; ++i) {
        if (indices[i - 1] < indices[i]) continue;
        return qsort(indices, count, sizeof(int), [](const void* a, const void* b) { return *(int*)a - *(int*)b; });
    }
}

// Forms the groups, and gives the time that they save.
int64_t schedule()
{
    for (int index = call_count; index--;) {
        for (int use = calls[index].first_user; use >= 0; use = uses[use].next_user) {
            const int height = calls[uses[use].user].height + 1;
            if (height > calls[index].height) calls[index].height = height;
        }
    }
    for (int index = 0; index < call_count; ++index) {
        if (!calls[index].waits_for) make_ready(index);
    }
    int64_t saved = -kStretchCost;
    group_count = 0;
    for (int done = 0; done < call_count;) {
        const int number = next_site();
        Site& site = sites[number];
        const int rows = site.ready;
        for (int row = 0, index = site.first_ready; row < rows; ++row, index = calls[index].next_ready) order[done + row] = index;
        sort(order + done, rows);
        site.left -= rows;
        site.ready = site.height = 0;
        const int64_t together = rows * site.traits.cost - kGroupCost, alone = -rows * kAloneCost;
        const bool is_together = site.traits.kind == kTogether && rows > 1 && together > alone;
        saved += is_together ? together : alone;
        groups[group_count++] = {number, done, rows, is_together};
        for (const int last = done + rows; done < last; ++done) {
            for (int use = calls[order[done]].first_user; use >= 0; use = uses[use].next_user) {
                if (!--calls[uses[use].user].waits_for) make_ready(uses[use].user);
            }
        }
    }
    return saved;
}

int64_t* write_group(const Group& group, int& numbered, int64_t* out)
{
    const Site& site = sites[group.site];
    const int *first = order + group.first, *last = first + group.rows;
    const int64_t heading[] = {site.signature, group.is_together, group.rows, site.argument_count, site.traits.reads, site.traits.results};
    for (int64_t word : heading) *out++ = word;
    for (const int* index = first; index < last; ++index) *out++ = *index + 1;
    for (int word = 0, operand = 0; word < site.argument_count; ++word) {
        const bool is_operand = site.traits.reads >> word & 1;
        for (const int* index = first; index < last; ++index) {
            const Call& call = calls[*index];
            *out++ = is_operand ? values[uses[call.first_use + operand].value].number : call.words[word];
        }
        operand += is_operand;
    }
    for (int result = 0; result < site.traits.results; ++result) {
        for (const int* index = first; index < last; ++index) {
            Made& value = values[calls[*index].first_result + result];
            value.number = numbered++;
            *out++ = value.holder;
        }
    }
    return out;
}

// Gives the number of words.
int64_t write_plan()
{
    int64_t* out = plan + 3;
    int numbered = 0;
    for (const Variable* each = variables; each < variables + variable_numbers.count; ++each) {
        if (each->first < 0) continue;
        values[each->first].number = numbered++;
        *out++ = each->address;
        *out++ = values[each->first].holder;
    }
    plan[0] = call_count, plan[1] = numbered, plan[2] = group_count;
    for (const Group* group = groups; group < groups + group_count; ++group) out = write_group(*group, numbered, out);
    for (const Variable* each = variables; each < variables + variable_numbers.count; ++each) {
        if (!each->is_assigned) continue;
        *out++ = each->address;
        *out++ = values[each->latest].number;
    }
    return out - plan;
}

// How many of the calls can run as a batch. They have run only if that is all. Negative after an exception.
int64_t offer_plan()
{
    PyObject* run = PyObject_GetAttrString(decoder_of(sites[0].signature), "run_batch");
    PyObject* words = run ? PyBytes_FromStringAndSize(reinterpret_cast<char*>(plan), write_plan() * sizeof(int64_t)) : nullptr;
    PyObject* arguments[] = {words, decoders};
    PyObject* answer = words ? PyObject_Vectorcall(run, arguments, 2, nullptr) : nullptr;
    const int64_t safe = answer ? PyLong_AsLongLong(answer) : -1;
    Py_DecRef(answer);
    Py_DecRef(words);
    Py_DecRef(run);
    return safe;
}

Progress run(const int64_t* first, const int64_t* end)
{
    if (const int64_t* last = end_if_short(first, end)) return {first, last};
    for (int most_calls = kMostCalls;;) {
        const int64_t* taken = connect(first, end, most_calls);
        if (schedule() <= 0) return {first, taken};
        const int64_t safe = offer_plan();
        if (safe < 0) return {};
        if (safe == call_count) return {taken, taken};
        // Often only a last load strays into what the stretch has stored.
        if (most_calls < kMostCalls || 2 * safe < call_count) return {first, taken};
        most_calls = safe;
    }
}

}  // namespace stretch
}  // namespace

Progress run_stretch(const int64_t* first, const int64_t* end) { return stretch::run(first, end); }

void forget_traits(int64_t signature) { stretch::kept[signature / 2 % stretch::kTraitsKept].signature = 0; }

}  // namespace ascdiff
