// TPipe, and the queues and buffers that it hands out.
#pragma once

#include "mutex.h"

namespace AscendC {

// A queue's last template argument may point to one. It only tunes the code that the device runs.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

using TBufHandle = uint8_t*;
enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

template <TPosition position, uint32_t bufIDSize = 4> class TBufPool;

template <TPosition source, TPosition target, int32_t depth, auto mask = 0> class TQueBind {
public:
    template <typename T> LocalTensor<T> AllocTensor(ascdiff::Site at = {})
    {
        return ascdiff::ask<LocalTensor<T>>(at, "AllocTensor", queue_, ascdiff::dtype<T>).At(kPosition);
    }
    template <typename T> bool EnQue(const LocalTensor<T>& tensor, ascdiff::Site at = {})
    {
        ascdiff::call(at, "EnQue", queue_, tensor);
        return true;
    }
    template <typename T> LocalTensor<T> DeQue(ascdiff::Site at = {})
    {
        return ascdiff::ask<LocalTensor<T>>(at, "DeQue", queue_, ascdiff::dtype<T>).At(kPosition);
    }
    template <typename T> void FreeTensor(const LocalTensor<T>& tensor, ascdiff::Site at = {})
    {
        ascdiff::call(at, "FreeTensor", queue_, tensor);
    }
    template <TPosition from, TPosition to, typename T> bool EnQue(const LocalTensor<T>& tensor, ascdiff::Site at = {})
    {
        ascdiff::call(at, "EnQue", queue_, tensor, from, to);
        return true;
    }
    template <TPosition from, TPosition to, typename T> LocalTensor<T> DeQue(ascdiff::Site at = {})
    {
        return ascdiff::ask<LocalTensor<T>>(at, "DeQue", queue_, ascdiff::dtype<T>, from, to).At(kPosition);
    }
    bool HasTensorInQue(ascdiff::Site at = {}) { return ascdiff::ask<bool>(at, "HasTensorInQue", queue_); }
    int32_t GetTensorCountInQue(ascdiff::Site at = {}) { return ascdiff::ask<int32_t>(at, "GetTensorCountInQue", queue_); }
    bool VacantInQue(ascdiff::Site at = {}) { return GetTensorCountInQue(at) < depth; }
    bool HasIdleBuffer(ascdiff::Site at = {}) { return ascdiff::ask<bool>(at, "HasIdleBuffer", queue_); }
    void FreeAllEvent(ascdiff::Site at = {}) { ascdiff::call(at, "FreeAllEvent", queue_); }

    template <typename T> void AllocTensor(LocalTensor<T>& tensor, ascdiff::Site at = {}) { tensor = AllocTensor<T>(at); }
    template <typename T> void DeQue(LocalTensor<T>& tensor, ascdiff::Site at = {}) { tensor = DeQue<T>(at); }

    // For a pool of the kernel's own.
    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
    template <typename Pool>
    void InitBufHandle(Pool* pool, uint32_t index, TBufHandle, uint32_t address, ascdiff::Int nbytes, ascdiff::Site at = {})
    {
        pool->ascdiff_pool.Place(at, index, address, *this, 1, nbytes);
    }

private:
    friend class TPipe;
    template <TPosition, uint32_t> friend class TBufPool;
    static constexpr TPosition kPosition = target == TPosition::GM ? source : target;
    int64_t queue_ = -1;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

template <TPosition position = TPosition::LCM> class TBuf {
public:
    template <typename T> LocalTensor<T> Get() const { return bytes_.template ReinterpretCast<T>().At(position); }
    template <typename T> LocalTensor<T> Get(uint32_t count) const { return GetWithOffset<T>(count, 0); }
    template <typename T> LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) const
    {
        LocalTensor<T> tensor = bytes_[byteOffset].template ReinterpretCast<T>().At(position);
        tensor.SetSize(count);
        return tensor;
    }

    // A buffer has a queue's members too, with no flags behind them.
    template <typename T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <typename T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <typename T> void EnQue(const LocalTensor<T>&) const {}
    template <typename T> void FreeTensor(const LocalTensor<T>&) const {}

    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
    template <typename Pool>
    void InitBufHandle(Pool* pool, uint32_t index, TBufHandle, uint32_t address, ascdiff::Int nbytes, ascdiff::Site at = {})
    {
        pool->ascdiff_pool.Place(at, index, address, *this, nbytes);
    }

private:
    friend class TPipe;
    template <TPosition, uint32_t> friend class TBufPool;
    LocalTensor<uint8_t> bytes_;
};

template <typename T, TPosition position> bool PopStackBuffer(LocalTensor<T>& tensor, ascdiff::Site at = {})
{
    static_assert(position >= TPosition::VECIN && position <= TPosition::VECCALC, "the stack is in the Unified Buffer");
    tensor = ascdiff::ask<LocalTensor<T>>(at, "PopStackBuffer").At(position);
    return true;
}

class TPipe;

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascdiff::place().pipe); }

namespace AscendC {

using ::GetTPipePtr;

class TPipe {
public:
    TPipe(ascdiff::Site at = {}) : made_(at) { Init(at); }
    ~TPipe()
    {
        if (live_) Destroy(made_);
        if (Allocator() == this) ascdiff::place().allocator = nullptr;
    }

    void Init(ascdiff::Site at = {})
    {
        if (!live_) {
            if (Allocator() && Allocator()->live_) Allocating(at);
            ascdiff::call(at, "TPipe");
            ascdiff::place().allocator = this;
        }
        live_ = true;
        ascdiff::place().pipe = this;
    }
    void Destroy(ascdiff::Site at = {})
    {
        ascdiff::call(at, "DestroyPipe");
        live_ = false;
    }
    void DestroyWithoutPipeAll(ascdiff::Site at = {})
    {
        ascdiff::call(at, "DestroyPipe", false);
        live_ = false;
    }
    void Reset(ascdiff::Site at = {}) { ascdiff::call(Allocating(at), "ResetPipe"); }

    template <TPosition source, TPosition target, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<source, target, depth, mask>& queue, ascdiff::Int count, ascdiff::Int nbytes,
                    ascdiff::Site at = {})
    {
        queue.queue_ = ascdiff::ask<int64_t>(Allocating(at), "InitQueue", source, target, depth, count, nbytes);
        return true;
    }
    template <TPosition position>
    bool InitBuffer(TBuf<position>& buffer, ascdiff::Int nbytes, ascdiff::Site at = {})
    {
        buffer.bytes_ = ascdiff::ask<LocalTensor<uint8_t>>(Allocating(at), "InitBuffer", nbytes);
        return true;
    }

    template <typename Pool> bool InitBufPool(Pool& pool, ascdiff::Int nbytes, ascdiff::Site at = {})
    {
        return pool.Take(Allocating(at), nbytes);
    }
    template <typename Pool, TPosition position, uint32_t size>
    bool InitBufPool(Pool& pool, ascdiff::Int nbytes, TBufPool<position, size>& shared, ascdiff::Site at = {})
    {
        return pool.Take(Allocating(at), nbytes, nullptr, shared.pool_);
    }

    MutexID AllocMutexID(ascdiff::Site at = {}) { return AscendC::AllocMutexID(Used(at)); }
    void ReleaseMutexID(ascdiff::Int id, ascdiff::Site at = {}) { AscendC::ReleaseMutexID(id, Used(at)); }

    TEventID FetchEventID(HardEvent event, ascdiff::Site at = {})
    {
        return ascdiff::ask<TEventID>(Used(at), "FetchEventID", event);
    }
    template <HardEvent event> TEventID FetchEventID(ascdiff::Site at = {}) { return FetchEventID(event, at); }
    template <HardEvent event> TEventID AllocEventID(ascdiff::Site at = {})
    {
        return ascdiff::ask<TEventID>(Used(at), "AllocEventID", event);
    }
    template <HardEvent event> void ReleaseEventID(ascdiff::Int id, ascdiff::Site at = {})
    {
        ascdiff::call(Used(at), "ReleaseEventID", event, id);
    }

private:
    // Python has the state that the device keeps in here, but a bad `this` must still be a crash.
    const ascdiff::Site& Used(const ascdiff::Site& at) const
    {
        [[maybe_unused]] const volatile bool read = live_;
        return at;
    }

    static TPipe* Allocator() { return static_cast<TPipe*>(ascdiff::place().allocator); }

    // Each TPipe counts the bytes that it has handed out by itself.
    const ascdiff::Site& Allocating(const ascdiff::Site& at)
    {
        if (Allocator() == this) return at;
        const int64_t others = ascdiff::ask<int64_t>(Used(at), "SwapPipe", used_);
        if (Allocator()) Allocator()->used_ = others;
        ascdiff::place().allocator = this;
        return at;
    }

    ascdiff::Site made_;
    int64_t used_ = 0;
    bool live_ = false;
};

}  // namespace AscendC
