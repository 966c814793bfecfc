// Tiling structs as a whole program's host code sees them. For a lone kernel, the build declares them.
#pragma once
#ifdef ASCDIFF_RUNS_HOST_CODE

#include <stddef.h>
#include <string.h>

#undef BEGIN_TILING_DATA_DEF
#undef TILING_DATA_FIELD_DEF
#undef TILING_DATA_FIELD_DEF_ARR
#undef TILING_DATA_FIELD_DEF_STRUCT
#undef END_TILING_DATA_DEF

// Each struct starts and ends on 8 bytes, nested ones too.
#define BEGIN_TILING_DATA_DEF(Name)                           \
    struct alignas(8) Name {                                  \
        size_t GetDataSize() const { return sizeof(Name); }   \
        void SaveToBuffer(void* to, size_t room) const { if (room >= sizeof(Name)) memcpy(to, this, sizeof(Name)); }
#define TILING_DATA_FIELD_DEF(Type, name)           \
    Type name##_ = {};                              \
    void set_##name(Type value) { name##_ = value; } \
    Type get_##name() const { return name##_; }
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                           \
    Type name##_[count] = {};                                                  \
    void set_##name(const Type* values) { memcpy(name##_, values, sizeof(name##_)); } \
    Type* get_##name() { return name##_; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name;
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(...)

#endif
