/* The lists of entry points, as X(result, name, parameter types...). Each is defined under its
 * OpenCL name, so the OpenCL headers declare it and check its signature. exports.map keeps those
 * names inside the library. */
#pragma once

#define WAITS cl_uint, const cl_event *, cl_event *
#define ANSWER size_t, void *, size_t *

/* Kinds of entry point, which start and end with the same parameters. */
#define CREATE(X, result, name, ...) X(result, name, cl_context, ##__VA_ARGS__, cl_int *)
#define GET(X, name, ...) X(cl_int, name, __VA_ARGS__, cl_uint, ANSWER)
#define ENQUEUE(X, name, ...) X(cl_int, name, cl_command_queue, ##__VA_ARGS__, WAITS)
#define RECORD(X, name, ...)                                                                       \
    X(cl_int, name, cl_command_buffer_khr, cl_command_queue, const cl_command_properties_khr *,    \
      ##__VA_ARGS__, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *,                      \
      cl_mutable_command_khr *)
#define COUNTED(X, kind, type) X(cl_int, clRetain##kind, type) X(cl_int, clRelease##kind, type)

/* The slots of the dispatch table that are filled by the function of the same name. */
#define CORE_ENTRY_POINTS(X)                                                                       \
    X(cl_int, clGetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)                              \
    GET(X, clGetPlatformInfo, cl_platform_id)                                                      \
    X(cl_int, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)  \
    GET(X, clGetDeviceInfo, cl_device_id)                                                          \
    X(cl_context, clCreateContext, const cl_context_properties *, cl_uint, const cl_device_id *,   \
      context_callback *, void *, cl_int *)                                                        \
    X(cl_context, clCreateContextFromType, const cl_context_properties *, cl_device_type,          \
      context_callback *, void *, cl_int *)                                                        \
    COUNTED(X, Context, cl_context)                                                                \
    GET(X, clGetContextInfo, cl_context)                                                           \
    CREATE(X, cl_command_queue, clCreateCommandQueue, cl_device_id, cl_command_queue_properties)   \
    COUNTED(X, CommandQueue, cl_command_queue)                                                     \
    GET(X, clGetCommandQueueInfo, cl_command_queue)                                                \
    X(cl_int, clSetCommandQueueProperty, cl_command_queue, cl_command_queue_properties, cl_bool,   \
      cl_command_queue_properties *)                                                               \
    CREATE(X, cl_mem, clCreateBuffer, cl_mem_flags, size_t, void *)                                \
    CREATE(X, cl_mem, clCreateImage2D, cl_mem_flags, const cl_image_format *, size_t, size_t,      \
           size_t, void *)                                                                         \
    CREATE(X, cl_mem, clCreateImage3D, cl_mem_flags, const cl_image_format *, size_t, size_t,      \
           size_t, size_t, size_t, void *)                                                         \
    COUNTED(X, MemObject, cl_mem)                                                                  \
    X(cl_int, clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint,   \
      cl_image_format *, cl_uint *)                                                                \
    GET(X, clGetMemObjectInfo, cl_mem)                                                             \
    GET(X, clGetImageInfo, cl_mem)                                                                 \
    CREATE(X, cl_sampler, clCreateSampler, cl_bool, cl_addressing_mode, cl_filter_mode)            \
    COUNTED(X, Sampler, cl_sampler)                                                                \
    GET(X, clGetSamplerInfo, cl_sampler)                                                           \
    CREATE(X, cl_program, clCreateProgramWithSource, cl_uint, const char **, SIZES)                \
    CREATE(X, cl_program, clCreateProgramWithBinary, cl_uint, const cl_device_id *, SIZES,         \
           const unsigned char **, cl_int *)                                                       \
    COUNTED(X, Program, cl_program)                                                                \
    X(cl_int, clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *,             \
      void (*)(cl_program, void *), void *)                                                        \
    GET(X, clGetProgramInfo, cl_program)                                                           \
    GET(X, clGetProgramBuildInfo, cl_program, cl_device_id)                                        \
    X(cl_kernel, clCreateKernel, cl_program, const char *, cl_int *)                               \
    X(cl_int, clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, cl_uint *)               \
    COUNTED(X, Kernel, cl_kernel)                                                                  \
    X(cl_int, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)                            \
    GET(X, clGetKernelInfo, cl_kernel)                                                             \
    GET(X, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id)                                      \
    X(cl_int, clWaitForEvents, cl_uint, const cl_event *)                                          \
    GET(X, clGetEventInfo, cl_event)                                                               \
    COUNTED(X, Event, cl_event)                                                                    \
    GET(X, clGetEventProfilingInfo, cl_event)                                                      \
    X(cl_int, clFlush, cl_command_queue)                                                           \
    X(cl_int, clFinish, cl_command_queue)                                                          \
    ENQUEUE(X, clEnqueueReadBuffer, cl_mem, cl_bool, size_t, size_t, void *)                       \
    ENQUEUE(X, clEnqueueWriteBuffer, cl_mem, cl_bool, size_t, size_t, const void *)                \
    ENQUEUE(X, clEnqueueCopyBuffer, cl_mem, cl_mem, size_t, size_t, size_t)                        \
    ENQUEUE(X, clEnqueueReadImage, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, void *)          \
    ENQUEUE(X, clEnqueueWriteImage, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t, const void *)   \
    ENQUEUE(X, clEnqueueCopyImage, cl_mem, cl_mem, SIZES, SIZES, SIZES)                            \
    ENQUEUE(X, clEnqueueCopyImageToBuffer, cl_mem, cl_mem, SIZES, SIZES, size_t)                   \
    ENQUEUE(X, clEnqueueCopyBufferToImage, cl_mem, cl_mem, size_t, SIZES, SIZES)                   \
    X(void *, clEnqueueMapBuffer, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, \
      WAITS, cl_int *)                                                                             \
    X(void *, clEnqueueMapImage, cl_command_queue, cl_mem, cl_bool, cl_map_flags, SIZES, SIZES,    \
      size_t *, size_t *, WAITS, cl_int *)                                                         \
    ENQUEUE(X, clEnqueueUnmapMemObject, cl_mem, void *)                                            \
    ENQUEUE(X, clEnqueueNDRangeKernel, cl_kernel, cl_uint, SIZES, SIZES, SIZES)                    \
    ENQUEUE(X, clEnqueueTask, cl_kernel)                                                           \
    ENQUEUE(X, clEnqueueNativeKernel, void (*)(void *), void *, size_t, cl_uint, const cl_mem *,   \
            const void **)                                                                         \
    X(cl_int, clEnqueueMarker, cl_command_queue, cl_event *)                                       \
    X(cl_int, clEnqueueWaitForEvents, cl_command_queue, cl_uint, const cl_event *)                 \
    X(cl_int, clEnqueueBarrier, cl_command_queue)                                                  \
    X(void *, clGetExtensionFunctionAddress, const char *)                                         \
    X(cl_int, clSetEventCallback, cl_event, cl_int, event_callback *, void *)                      \
    X(cl_mem, clCreateSubBuffer, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *,        \
      cl_int *)                                                                                    \
    X(cl_int, clSetMemObjectDestructorCallback, cl_mem, void (*)(cl_mem, void *), void *)          \
    CREATE(X, cl_event, clCreateUserEvent)                                                         \
    X(cl_int, clSetUserEventStatus, cl_event, cl_int)                                              \
    ENQUEUE(X, clEnqueueReadBufferRect, cl_mem, cl_bool, SIZES, SIZES, SIZES, size_t, size_t,      \
            size_t, size_t, void *)                                                                \
    ENQUEUE(X, clEnqueueWriteBufferRect, cl_mem, cl_bool, SIZES, SIZES, SIZES, size_t, size_t,     \
            size_t, size_t, const void *)                                                          \
    ENQUEUE(X, clEnqueueCopyBufferRect, cl_mem, cl_mem, SIZES, SIZES, SIZES, size_t, size_t,       \
            size_t, size_t)                                                                        \
    X(cl_int, clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint,     \
      cl_device_id *, cl_uint *)                                                                   \
    COUNTED(X, Device, cl_device_id)                                                               \
    CREATE(X, cl_mem, clCreateImage, cl_mem_flags, const cl_image_format *, const cl_image_desc *, \
           void *)                                                                                 \
    CREATE(X, cl_program, clCreateProgramWithBuiltInKernels, cl_uint, const cl_device_id *,        \
           const char *)                                                                           \
    X(cl_int, clCompileProgram, cl_program, cl_uint, const cl_device_id *, const char *, cl_uint,  \
      const cl_program *, const char **, void (*)(cl_program, void *), void *)                     \
    CREATE(X, cl_program, clLinkProgram, cl_uint, const cl_device_id *, const char *, cl_uint,     \
           const cl_program *, void (*)(cl_program, void *), void *)                               \
    X(cl_int, clUnloadPlatformCompiler, cl_platform_id)                                            \
    GET(X, clGetKernelArgInfo, cl_kernel, cl_uint)                                                 \
    ENQUEUE(X, clEnqueueFillBuffer, cl_mem, const void *, size_t, size_t, size_t)                  \
    ENQUEUE(X, clEnqueueFillImage, cl_mem, const void *, SIZES, SIZES)                             \
    ENQUEUE(X, clEnqueueMigrateMemObjects, cl_uint, const cl_mem *, cl_mem_migration_flags)        \
    ENQUEUE(X, clEnqueueMarkerWithWaitList)                                                        \
    ENQUEUE(X, clEnqueueBarrierWithWaitList)                                                       \
    X(void *, clGetExtensionFunctionAddressForPlatform, cl_platform_id, const char *)              \
    CREATE(X, cl_command_queue, clCreateCommandQueueWithProperties, cl_device_id,                  \
           const cl_queue_properties *)                                                            \
    CREATE(X, cl_mem, clCreatePipe, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *)    \
    GET(X, clGetPipeInfo, cl_mem)                                                                  \
    X(void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint)                           \
    X(void, clSVMFree, cl_context, void *)                                                         \
    ENQUEUE(X, clEnqueueSVMFree, cl_uint, void **, free_callback *, void *)                        \
    ENQUEUE(X, clEnqueueSVMMemcpy, cl_bool, void *, const void *, size_t)                          \
    ENQUEUE(X, clEnqueueSVMMemFill, void *, const void *, size_t, size_t)                          \
    ENQUEUE(X, clEnqueueSVMMap, cl_bool, cl_map_flags, void *, size_t)                             \
    ENQUEUE(X, clEnqueueSVMUnmap, void *)                                                          \
    CREATE(X, cl_sampler, clCreateSamplerWithProperties, const cl_sampler_properties *)            \
    X(cl_int, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)                          \
    X(cl_int, clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t, const void *)           \
    X(cl_kernel, clCloneKernel, cl_kernel, cl_int *)                                               \
    CREATE(X, cl_program, clCreateProgramWithIL, const void *, size_t)                             \
    ENQUEUE(X, clEnqueueSVMMigrateMem, cl_uint, const void **, SIZES, cl_mem_migration_flags)      \
    X(cl_int, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *)                       \
    X(cl_int, clGetHostTimer, cl_device_id, cl_ulong *)                                            \
    X(cl_int, clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t,  \
      const void *, ANSWER)                                                                        \
    X(cl_int, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue)          \
    X(cl_int, clSetProgramReleaseCallback, cl_program, void (*)(cl_program, void *), void *)       \
    X(cl_int, clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *)       \
    CREATE(X, cl_mem, clCreateBufferWithProperties, const cl_mem_properties *, cl_mem_flags,       \
           size_t, void *)                                                                         \
    CREATE(X, cl_mem, clCreateImageWithProperties, const cl_mem_properties *, cl_mem_flags,        \
           const cl_image_format *, const cl_image_desc *, void *)                                 \
    X(cl_int, clSetContextDestructorCallback, cl_context, void (*)(cl_context, void *), void *)

/* Found through clGetExtensionFunctionAddressForPlatform. */
#define EXTENSION_ENTRY_POINTS(X)                                                                  \
    X(cl_int, clGetKernelSuggestedLocalWorkSizeKHR, cl_command_queue, cl_kernel, cl_uint, SIZES,   \
      SIZES, size_t *)                                                                             \
    CREATE(X, void *, clHostMemAllocINTEL, const cl_mem_properties_intel *, size_t, cl_uint)       \
    CREATE(X, void *, clDeviceMemAllocINTEL, cl_device_id, const cl_mem_properties_intel *,        \
           size_t, cl_uint)                                                                        \
    CREATE(X, void *, clSharedMemAllocINTEL, cl_device_id, const cl_mem_properties_intel *,        \
           size_t, cl_uint)                                                                        \
    X(cl_int, clMemFreeINTEL, cl_context, void *)                                                  \
    X(cl_int, clMemBlockingFreeINTEL, cl_context, void *)                                          \
    GET(X, clGetMemAllocInfoINTEL, cl_context, const void *)                                       \
    X(cl_int, clSetKernelArgMemPointerINTEL, cl_kernel, cl_uint, const void *)                     \
    ENQUEUE(X, clEnqueueMemFillINTEL, void *, const void *, size_t, size_t)                        \
    ENQUEUE(X, clEnqueueMemsetINTEL, void *, cl_int, size_t)                                       \
    ENQUEUE(X, clEnqueueMemcpyINTEL, cl_bool, void *, const void *, size_t)                        \
    ENQUEUE(X, clEnqueueMigrateMemINTEL, const void *, size_t, cl_mem_migration_flags)             \
    ENQUEUE(X, clEnqueueMemAdviseINTEL, const void *, size_t, cl_mem_advice_intel)                 \
    X(cl_int, clSetKernelArgDevicePointerEXT, cl_kernel, cl_uint, cl_mem_device_address_ext)       \
    ENQUEUE(X, clEnqueueReadGlobalVariableINTEL, cl_program, const char *, cl_bool, size_t,        \
            size_t, void *)                                                                        \
    ENQUEUE(X, clEnqueueWriteGlobalVariableINTEL, cl_program, const char *, cl_bool, size_t,       \
            size_t, const void *)                                                                  \
    X(cl_int, clGetDeviceGlobalVariablePointerINTEL, cl_device_id, cl_program, const char *,       \
      size_t *, void **)                                                                           \
    X(cl_command_buffer_khr, clCreateCommandBufferKHR, cl_uint, const cl_command_queue *,          \
      const cl_command_buffer_properties_khr *, cl_int *)                                          \
    X(cl_int, clFinalizeCommandBufferKHR, cl_command_buffer_khr)                                   \
    COUNTED(X, CommandBufferKHR, cl_command_buffer_khr)                                            \
    X(cl_int, clEnqueueCommandBufferKHR, cl_uint, cl_command_queue *, cl_command_buffer_khr,       \
      WAITS)                                                                                       \
    GET(X, clGetCommandBufferInfoKHR, cl_command_buffer_khr)                                       \
    RECORD(X, clCommandBarrierWithWaitListKHR)                                                     \
    RECORD(X, clCommandCopyBufferKHR, cl_mem, cl_mem, size_t, size_t, size_t)                      \
    RECORD(X, clCommandCopyBufferRectKHR, cl_mem, cl_mem, SIZES, SIZES, SIZES, size_t, size_t,     \
           size_t, size_t)                                                                         \
    RECORD(X, clCommandCopyBufferToImageKHR, cl_mem, cl_mem, size_t, SIZES, SIZES)                 \
    RECORD(X, clCommandCopyImageKHR, cl_mem, cl_mem, SIZES, SIZES, SIZES)                          \
    RECORD(X, clCommandCopyImageToBufferKHR, cl_mem, cl_mem, SIZES, SIZES, size_t)                 \
    RECORD(X, clCommandFillBufferKHR, cl_mem, const void *, size_t, size_t, size_t)                \
    RECORD(X, clCommandFillImageKHR, cl_mem, const void *, SIZES, SIZES)                           \
    RECORD(X, clCommandNDRangeKernelKHR, cl_kernel, cl_uint, SIZES, SIZES, SIZES)                  \
    RECORD(X, clCommandSVMMemcpyKHR, void *, const void *, size_t)                                 \
    RECORD(X, clCommandSVMMemFillKHR, void *, const void *, size_t, size_t)                        \
    X(cl_int, clUpdateMutableCommandsKHR, cl_command_buffer_khr, cl_uint,                          \
      const cl_command_buffer_update_type_khr *, const void **)                                    \
    GET(X, clGetMutableCommandInfoKHR, cl_mutable_command_khr)

/* The slots for extensions that Weft does not offer: sharing with graphics APIs, and the device
 * fission that OpenCL 1.2 replaced. The second list's functions have one more parameter, for the
 * error. */
#define SHARED(X, kind)                                                                            \
    ENQUEUE(X, clEnqueueAcquire##kind, cl_uint, const cl_mem *)                                    \
    ENQUEUE(X, clEnqueueRelease##kind, cl_uint, const cl_mem *)
#define D3D_DEVICES cl_platform_id, cl_uint, void *, cl_uint, cl_uint, cl_device_id *, cl_uint *
#define REFUSED_CALLS(X)                                                                           \
    X(cl_int, clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *)                         \
    GET(X, clGetGLTextureInfo, cl_mem)                                                             \
    GET(X, clGetGLContextInfoKHR, const cl_context_properties *)                                   \
    SHARED(X, GLObjects)                                                                           \
    SHARED(X, EGLObjectsKHR)                                                                       \
    SHARED(X, D3D10ObjectsKHR)                                                                     \
    SHARED(X, D3D11ObjectsKHR)                                                                     \
    SHARED(X, DX9MediaSurfacesKHR)                                                                 \
    X(cl_int, clGetDeviceIDsFromD3D10KHR, D3D_DEVICES)                                             \
    X(cl_int, clGetDeviceIDsFromD3D11KHR, D3D_DEVICES)                                             \
    X(cl_int, clGetDeviceIDsFromDX9MediaAdapterKHR, cl_platform_id, cl_uint, cl_uint *, void *,    \
      cl_uint, cl_uint, cl_device_id *, cl_uint *)                                                 \
    X(cl_int, clCreateSubDevicesEXT, cl_device_id, const cl_device_partition_property_ext *,       \
      cl_uint, cl_device_id *, cl_uint *)                                                          \
    COUNTED(X, DeviceEXT, cl_device_id)
#define REFUSED_CREATIONS(X)                                                                       \
    X(cl_mem, clCreateFromGLBuffer, cl_context, cl_mem_flags, cl_GLuint)                           \
    X(cl_mem, clCreateFromGLRenderbuffer, cl_context, cl_mem_flags, cl_GLuint)                     \
    X(cl_mem, clCreateFromGLTexture, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)     \
    X(cl_mem, clCreateFromGLTexture2D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)   \
    X(cl_mem, clCreateFromGLTexture3D, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)   \
    X(cl_mem, clCreateFromD3D10BufferKHR, cl_context, cl_mem_flags, void *)                        \
    X(cl_mem, clCreateFromD3D11BufferKHR, cl_context, cl_mem_flags, void *)                        \
    X(cl_mem, clCreateFromD3D10Texture2DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromD3D10Texture3DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromD3D11Texture2DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromD3D11Texture3DKHR, cl_context, cl_mem_flags, void *, cl_uint)            \
    X(cl_mem, clCreateFromDX9MediaSurfaceKHR, cl_context, cl_mem_flags, cl_uint, void *, cl_uint)  \
    X(cl_mem, clCreateFromEGLImageKHR, cl_context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,   \
      const cl_egl_image_properties_khr *)                                                         \
    X(cl_event, clCreateEventFromGLsyncKHR, cl_context, cl_GLsync)                                 \
    X(cl_event, clCreateEventFromEGLSyncKHR, cl_context, CLeglSyncKHR, CLeglDisplayKHR)
