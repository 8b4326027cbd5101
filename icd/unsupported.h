/* The slots of the dispatch table for extensions that Weft does not offer: sharing with graphics
 * APIs, and the device fission that OpenCL 1.2 replaced. */
#pragma once

#include "weft/opencl.h"

/* Each gives CL_INVALID_OPERATION. A caller's surplus arguments are harmless on every supported
 * ABI, so one function serves all slots that return a code, and one serves all whose error pointer
 * is the Nth argument. */
cl_int refuse_call(void);
void *refuse_create_3(void *, void *, cl_int *error);
void *refuse_create_4(void *, void *, void *, cl_int *error);
void *refuse_create_5(void *, void *, void *, void *, cl_int *error);
void *refuse_create_6(void *, void *, void *, void *, void *, cl_int *error);

#define UNSUPPORTED_ENTRY_POINTS(X)                                                                \
    X(clCreateFromGLBuffer, refuse_create_4)                                                       \
    X(clCreateFromGLTexture2D, refuse_create_6)                                                    \
    X(clCreateFromGLTexture3D, refuse_create_6)                                                    \
    X(clCreateFromGLRenderbuffer, refuse_create_4)                                                 \
    X(clGetGLObjectInfo, refuse_call)                                                              \
    X(clGetGLTextureInfo, refuse_call)                                                             \
    X(clEnqueueAcquireGLObjects, refuse_call)                                                      \
    X(clEnqueueReleaseGLObjects, refuse_call)                                                      \
    X(clGetGLContextInfoKHR, refuse_call)                                                          \
    X(clGetDeviceIDsFromD3D10KHR, refuse_call)                                                     \
    X(clCreateFromD3D10BufferKHR, refuse_create_4)                                                 \
    X(clCreateFromD3D10Texture2DKHR, refuse_create_5)                                              \
    X(clCreateFromD3D10Texture3DKHR, refuse_create_5)                                              \
    X(clEnqueueAcquireD3D10ObjectsKHR, refuse_call)                                                \
    X(clEnqueueReleaseD3D10ObjectsKHR, refuse_call)                                                \
    X(clCreateSubDevicesEXT, refuse_call)                                                          \
    X(clRetainDeviceEXT, refuse_call)                                                              \
    X(clReleaseDeviceEXT, refuse_call)                                                             \
    X(clCreateEventFromGLsyncKHR, refuse_create_3)                                                 \
    X(clCreateFromGLTexture, refuse_create_6)                                                      \
    X(clGetDeviceIDsFromD3D11KHR, refuse_call)                                                     \
    X(clCreateFromD3D11BufferKHR, refuse_create_4)                                                 \
    X(clCreateFromD3D11Texture2DKHR, refuse_create_5)                                              \
    X(clCreateFromD3D11Texture3DKHR, refuse_create_5)                                              \
    X(clCreateFromDX9MediaSurfaceKHR, refuse_create_6)                                             \
    X(clEnqueueAcquireD3D11ObjectsKHR, refuse_call)                                                \
    X(clEnqueueReleaseD3D11ObjectsKHR, refuse_call)                                                \
    X(clGetDeviceIDsFromDX9MediaAdapterKHR, refuse_call)                                           \
    X(clEnqueueAcquireDX9MediaSurfacesKHR, refuse_call)                                            \
    X(clEnqueueReleaseDX9MediaSurfacesKHR, refuse_call)                                            \
    X(clCreateFromEGLImageKHR, refuse_create_6)                                                    \
    X(clEnqueueAcquireEGLObjectsKHR, refuse_call)                                                  \
    X(clEnqueueReleaseEGLObjectsKHR, refuse_call)                                                  \
    X(clCreateEventFromEGLSyncKHR, refuse_create_4)
