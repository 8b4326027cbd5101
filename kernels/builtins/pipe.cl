/* Pipes. Clang and the SPIR-V translator call these by unmangled names, with the packet type's size
 * and alignment last. Opaque types become the pointers that the translator makes of them. */
#include "kernels/builtins/handles.h"

typedef const global struct weft_pipe *Pipe;
typedef private void *Reservation;

MAKES_HANDLE(reserve_id_t, __null_reserve_id, WEFT_NO_HANDLE)

BUILTIN bool is_valid_reserve_id(reserve_id_t reservation)
{
    return BITS_OF(reservation) != WEFT_NO_HANDLE;
}

/* A reserved packet belongs to its work-item, so vector code copies it without the driver. NULL if
 * there is none such. */
HELPER global char *reserved_packet(Pipe ring, Reservation reservation, uint index, uint bytes)
{
    ulong bits = (ulong)reservation, place = (bits >> 32) + index;
    if (bits == WEFT_NO_HANDLE || index >= (uint)bits || bytes > ring->packet_bytes)
        return 0;
    place -= place < ring->capacity ? 0 : ring->capacity;
    return (global char *)ring->packets + place * ring->packet_bytes;
}

#define END(verb, end, access, target, source)                                                     \
    int __##verb##_pipe_2(Pipe ring, void *value, uint bytes, uint alignment)                      \
    {                                                                                              \
        return __weft_serve(WEFT_SERVICE_MOVE_PACKET, (ulong)ring, end, (ulong)value, bytes);      \
    }                                                                                              \
    int __##verb##_pipe_4(Pipe ring, Reservation reservation, uint index, void *value, uint bytes, \
                          uint alignment)                                                          \
    {                                                                                              \
        global char *packet = reserved_packet(ring, reservation, index, bytes);                    \
        if (!packet)                                                                               \
            return -1;                                                                             \
        __builtin_memcpy(target, source, bytes);                                                   \
        return 0;                                                                                  \
    }                                                                                              \
    Reservation __reserve_##verb##_pipe(Pipe ring, uint count, uint bytes, uint alignment)         \
    {                                                                                              \
        return (Reservation)__weft_serve(WEFT_SERVICE_RESERVE, (ulong)ring, end, count, 0);        \
    }                                                                                              \
    void __commit_##verb##_pipe(Pipe ring, Reservation reservation, uint bytes, uint alignment)    \
    {                                                                                              \
        __weft_serve(WEFT_SERVICE_COMMIT, (ulong)ring, end, (ulong)reservation, 0);                \
    }                                                                                              \
    uint __get_pipe_num_packets_##access(Pipe ring, uint bytes, uint alignment)                    \
    {                                                                                              \
        return __weft_serve(WEFT_SERVICE_COUNT_PACKETS, (ulong)ring, end, 0, 0);                   \
    }                                                                                              \
    uint __get_pipe_max_packets_##access(Pipe ring, uint bytes, uint alignment)                    \
    {                                                                                              \
        return ring->capacity;                                                                     \
    }                                                                                              \
    TOGETHER(verb, work_group, get_local_linear_id())                                              \
    TOGETHER(verb, sub_group, get_sub_group_local_id())

/* The first work-item acts for the others. */
#define TOGETHER(verb, group, id)                                                                  \
    Reservation __##group##_reserve_##verb##_pipe(Pipe ring, uint count, uint bytes,               \
                                                  uint alignment)                                  \
    {                                                                                              \
        ulong bits = id ? 0 : (ulong)__reserve_##verb##_pipe(ring, count, bytes, alignment);       \
        return (Reservation)group##_reduce_add(bits);                                              \
    }                                                                                              \
    void __##group##_commit_##verb##_pipe(Pipe ring, Reservation reservation, uint bytes,          \
                                          uint alignment)                                          \
    {                                                                                              \
        group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                     \
        if (!id)                                                                                   \
            __commit_##verb##_pipe(ring, reservation, bytes, alignment);                           \
    }

END(read, WEFT_PIPE_READ, ro, value, packet)
END(write, WEFT_PIPE_WRITE, wo, packet, value)
