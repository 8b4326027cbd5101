/* The limits that the device reports and that calls are held to. Those of groups and of memory are
 * settings. */
#pragma once

enum {
    LIMIT_ARGUMENT_BYTES = 4096,
    LIMIT_ARGUMENT_BLOCK_BYTES = 1 << 20, /* what is taken beyond the size that is reported */
    LIMIT_SOURCE_BYTES = 256 << 20,
    LIMIT_ITEM_PRIVATE_BYTES = 64 << 20,
    LIMIT_GROUP_PRIVATE_BYTES = 1 << 30, /* lowers CL_KERNEL_WORK_GROUP_SIZE */
    LIMIT_PRINTF_BYTES = 1 << 20,
    LIMIT_CONSTANT_BYTES = 16 << 20,
    LIMIT_VARIABLE_BYTES = 16 << 20, /* of one program-scope variable */
    LIMIT_SVM_ALIGNMENT = 2 << 20,
    LIMIT_PACKET_BYTES = 64 << 10,
    LIMIT_DEVICE_QUEUE_BYTES = 256 << 20,
    PREFERRED_DEVICE_QUEUE_BYTES = 64 << 20,
    LIMIT_DEVICE_EVENTS = 1 << 20, /* that the kernels under one launch by the host hold */
    SMALLEST_SUB_GROUP = 4,
    LARGEST_SUB_GROUP = 64,
    PREFERRED_GROUP_MULTIPLE = 32,

    /* Images, in pixels. */
    LIMIT_IMAGE_2D = 16384,
    LIMIT_IMAGE_3D = 2048,
    LIMIT_IMAGE_LAYERS = 2048,
    LIMIT_IMAGE_BUFFER = 1 << 27,
};
