/* The OpenCL API as Weft implements it: the distribution's headers, brought up to the current
 * specification. Include this in place of any <CL/...> header. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
/* From 2025 on, the headers hide command buffers without it. */
#define CL_ENABLE_BETA_EXTENSIONS

/* The headers of 2023 declare these names for an early draft of command buffers. They are moved
 * aside while the headers are read. The matching _fn typedefs stay out of date. */
#define clCommandBarrierWithWaitListKHR draft_clCommandBarrierWithWaitListKHR
#define clCommandCopyBufferKHR draft_clCommandCopyBufferKHR
#define clCommandCopyBufferRectKHR draft_clCommandCopyBufferRectKHR
#define clCommandCopyBufferToImageKHR draft_clCommandCopyBufferToImageKHR
#define clCommandCopyImageKHR draft_clCommandCopyImageKHR
#define clCommandCopyImageToBufferKHR draft_clCommandCopyImageToBufferKHR
#define clCommandFillBufferKHR draft_clCommandFillBufferKHR
#define clCommandFillImageKHR draft_clCommandFillImageKHR
#define clCommandSVMMemcpyKHR draft_clCommandSVMMemcpyKHR
#define clCommandSVMMemFillKHR draft_clCommandSVMMemFillKHR
#define clUpdateMutableCommandsKHR draft_clUpdateMutableCommandsKHR
#define cl_mutable_dispatch_config_khr draft_cl_mutable_dispatch_config_khr

#include <CL/cl.h>

/* On Windows this would bring in all of Direct3D, for slots that are pointers either way. */
#pragma push_macro("_WIN32")
#undef _WIN32
#include <CL/cl_icd.h>
#pragma pop_macro("_WIN32")

#undef clCommandBarrierWithWaitListKHR
#undef clCommandCopyBufferKHR
#undef clCommandCopyBufferRectKHR
#undef clCommandCopyBufferToImageKHR
#undef clCommandCopyImageKHR
#undef clCommandCopyImageToBufferKHR
#undef clCommandFillBufferKHR
#undef clCommandFillImageKHR
#undef clCommandSVMMemcpyKHR
#undef clCommandSVMMemFillKHR
#undef clUpdateMutableCommandsKHR
#undef cl_mutable_dispatch_config_khr
#undef CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR

/* cl_khr_icd 2.0.0 */

#ifndef CL_ICD2_TAG_KHR
#define CL_ICD2_TAG_KHR ((intptr_t)0x4F50454E434C3331)
#endif

void *clIcdGetFunctionAddressForPlatformKHR(cl_platform_id platform, const char *name);
cl_int clIcdSetPlatformDispatchDataKHR(cl_platform_id platform, void *data);

/* cl_khr_command_buffer 0.9.8 */

typedef cl_properties cl_command_properties_khr;

#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A

/* The parameters that open and close the list of each function that records a command. */
#define WEFT_RECORD_TARGET                                                                         \
    cl_command_buffer_khr command_buffer, cl_command_queue queue,                                  \
        const cl_command_properties_khr *properties
#define WEFT_RECORD_ORDER                                                                          \
    cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,         \
        cl_mutable_command_khr *mutable_handle

cl_int clCommandBarrierWithWaitListKHR(WEFT_RECORD_TARGET, WEFT_RECORD_ORDER);
cl_int clCommandCopyBufferKHR(WEFT_RECORD_TARGET, cl_mem source, cl_mem target,
                              size_t source_offset, size_t target_offset, size_t size,
                              WEFT_RECORD_ORDER);
cl_int clCommandCopyBufferRectKHR(WEFT_RECORD_TARGET, cl_mem source, cl_mem target,
                                  const size_t *source_origin, const size_t *target_origin,
                                  const size_t *region, size_t source_row_pitch,
                                  size_t source_slice_pitch, size_t target_row_pitch,
                                  size_t target_slice_pitch, WEFT_RECORD_ORDER);
cl_int clCommandCopyBufferToImageKHR(WEFT_RECORD_TARGET, cl_mem buffer, cl_mem image, size_t offset,
                                     const size_t *origin, const size_t *region, WEFT_RECORD_ORDER);
cl_int clCommandCopyImageKHR(WEFT_RECORD_TARGET, cl_mem source, cl_mem target,
                             const size_t *source_origin, const size_t *target_origin,
                             const size_t *region, WEFT_RECORD_ORDER);
cl_int clCommandCopyImageToBufferKHR(WEFT_RECORD_TARGET, cl_mem image, cl_mem buffer,
                                     const size_t *origin, const size_t *region, size_t offset,
                                     WEFT_RECORD_ORDER);
cl_int clCommandFillBufferKHR(WEFT_RECORD_TARGET, cl_mem buffer, const void *pattern,
                              size_t pattern_size, size_t offset, size_t size, WEFT_RECORD_ORDER);
cl_int clCommandFillImageKHR(WEFT_RECORD_TARGET, cl_mem image, const void *color,
                             const size_t *origin, const size_t *region, WEFT_RECORD_ORDER);
cl_int clCommandSVMMemcpyKHR(WEFT_RECORD_TARGET, void *target, const void *source, size_t size,
                             WEFT_RECORD_ORDER);
cl_int clCommandSVMMemFillKHR(WEFT_RECORD_TARGET, void *target, const void *pattern,
                              size_t pattern_size, size_t size, WEFT_RECORD_ORDER);

/* cl_khr_command_buffer_mutable_dispatch 0.9.5 */

typedef cl_uint cl_command_buffer_update_type_khr;
typedef cl_bitfield cl_mutable_dispatch_asserts_khr;
typedef struct {
    cl_mutable_command_khr command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    const cl_mutable_dispatch_arg_khr *arg_list, *arg_svm_list;
    const cl_mutable_dispatch_exec_info_khr *exec_info_list;
    const size_t *global_work_offset, *global_work_size, *local_work_size;
} cl_mutable_dispatch_config_khr;

#define CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR 0
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR (1 << 0)

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr command_buffer, cl_uint count,
                                  const cl_command_buffer_update_type_khr *types,
                                  const void **configs);

/* cl_ext_buffer_device_address 1.0.2 */

typedef cl_ulong cl_mem_device_address_ext;

#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index,
                                      cl_mem_device_address_ext address);

/* cl_intel_global_variable_access 0.9.0, and the query that Intel's runtimes add to it */

#define CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL 0x418E
#define CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL 0x418F

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                        const char *name, cl_bool blocking, size_t size,
                                        size_t offset, void *target, cl_uint wait_count,
                                        const cl_event *wait_list, cl_event *event);
cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                         const char *name, cl_bool blocking, size_t size,
                                         size_t offset, const void *source, cl_uint wait_count,
                                         const cl_event *wait_list, cl_event *event);
cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id device, cl_program program,
                                             const char *name, size_t *size, void **pointer);

/* cl_khr_spirv_queries */

#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB

/* cl_khr_kernel_clock */

typedef cl_bitfield cl_device_kernel_clock_capabilities_khr;

#define CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR 0x1076
#define CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR (1 << 0)
#define CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR (1 << 1)
#define CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR (1 << 2)

/* cl_ext_float_atomics */

typedef cl_bitfield cl_device_fp_atomic_capabilities_ext;

#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#define CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT (1 << 0)
#define CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT (1 << 1)
#define CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT (1 << 2)
#define CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT (1 << 16)
#define CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT (1 << 17)
#define CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT (1 << 18)
