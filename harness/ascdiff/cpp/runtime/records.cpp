// Writing records. Each is the hash of its signature, a count, and that many numbers. The first of a
// signature follows a record of hash 0 that spells it out: the hash, then three words a token.
#include <stdlib.h>
#include <string.h>

#include "scalars.h"

namespace ascdiff {

int64_t records[kLongestStretch + (1 << 13)], words_written, reply[3], latest_signature;
bool record_is_open, reply_is_number;

namespace {

constexpr int kRemembered = 1 << 13;

struct Emitted {
    int64_t token;
    const char* text;
    int64_t number;
};

Emitted tokens[kMaxTokens];
int token_count;
bool is_call;
uint64_t hash;
uint64_t announced[kRemembered];

bool travels(int64_t token) { return token >= 'a'; }

void mix(uint64_t word)
{
    const unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15;
    hash = uint64_t(product) ^ uint64_t(product >> 64);
}

inline void add(Token token, const char* text, int64_t number)
{
    if (token_count == kMaxTokens) __builtin_trap();
    tokens[token_count++] = {token, text, number};
    mix(uint64_t(text) << 8 | token);
    if (!travels(token)) mix(number);
}

void open_aside()
{
    record_is_open = true;
    token_count = 0;
    hash = 1;
}

void open_record()
{
    end_scalar_run();
    open_aside();
}

void close_record()
{
    record_is_open = false;
    if (!fibre) return;
    const uint64_t key = latest_signature = hash >> 4 | 1;  // Python hashes an int of 60 bits fastest.
    int64_t* out = records + words_written;
    if (uint64_t& slot = announced[key / 2 % kRemembered]; slot != key) {
        slot = key;
        *out++ = 0;
        *out++ = 1 + 3 * token_count;
        *out++ = key;
        memcpy(out, tokens, token_count * sizeof(Emitted));
        out += 3 * token_count;
    }
    *out++ = key;
    int64_t* count = out++;
    for (int i = 0; i < token_count; ++i) {
        *out = tokens[i].number;
        out += travels(tokens[i].token);
    }
    *count = out - count - 1;
    words_written = out - records;
    if (is_call) watch_call(count - 1, out - count + 1);
}

// Register calls can run as a batch only if Python gets their whole loop at once.
bool extends_stretch()
{
    if (!shared.batch || words_written >= kLongestStretch) return false;
    for (int i = token_count; i--;) {
        if (tokens[i].token == kValue || tokens[i].token == kResult) return true;
    }
    return false;
}

void add_frames(const uint64_t* frames, int count)
{
    for (int i = 0; i < count; ++i) add(kFrame, reinterpret_cast<const char*>(library->number), frames[i] - library->base);
}

// A thread cannot make a call of the API, only those of the runtime.
void add_name(const char* name)
{
    const bool is_refused = threads.are_running && strncmp(name, "ascdiff::", 9);
    add(kName, is_refused ? "ascdiff::in_thread" : name, 0);
    if (is_refused) add(kText, name, 0);
}

}  // namespace

void begin_record(const char* file, int line, const char* function, const char* name)
{
    if (!fibre) refuse_device_code();
    if (!file) return begin_record_at_caller(name);
    settle_pointers();
    open_record();
    is_call = line;  // A print or a copy of a register has no line, and is no step in Python either.
    add(kFile, file, line);
    add(kFunction, function, 0);
    if (!is_call) return add(kName, name, 0);
    if (shared.recorded == kWithCallers && fibre) {
        const Frames& frames = all_frames();
        add_frames(frames.addresses, frames.count);
    }
    add_name(name);
}

void begin_record_at(const uint64_t* frames, int count, const char* name)
{
    settle_pointers();
    begin_record_between_calls(frames, count, name);
}

void begin_record_between_calls(const uint64_t* frames, int count, const char* name)
{
    open_record();
    is_call = true;
    add_frames(frames, count);
    add_name(name);
}

void begin_aside(const char* name)
{
    open_aside();
    is_call = false;
    add(kName, name, 0);
}

void end_aside() { close_record(); }

void emit(Token token, const char* text, int64_t number) { add(token, text, number); }

void end_record()
{
    elements_marked = 0;
    close_record();
    if (words_written >= shared.batch && !extends_stretch()) leave(kGoesOn);
}

int64_t await_unwatched_reply()
{
    close_record();
    leave(kAsks);
    return reply[0];
}

const void* await_reply()
{
    await_unwatched_reply();
    if (reply_is_number) watch_data(reply, sizeof(reply[0]));
    return reply;
}

void await_python()
{
    close_record();
    leave(kGoesOn);
}

__attribute__((noinline)) void stop(const Frames& frames, const char* name, const char* message, int64_t number)
{
    begin_record_at(frames.addresses, frames.count, name);
    emit(kText, message, 0);
    emit(kSigned, nullptr, number);
    await_python();
    abort();
}

// For when Python has dropped records unread, or a library has gone and left its addresses free.
EXPORTED void ascdiff_forget_signatures()
{
    memset(announced, 0, sizeof(announced));
    forget_spots();
}

}  // namespace ascdiff
