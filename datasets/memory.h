#pragma once

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <cstdlib>
#include <initializer_list>

namespace echolux {

/// Has the C library keep freed images for the next sample. By default glibc hands them back to the kernel, and
/// faulting them in again takes a fifth of a sample's time. This is for the whole process, so it gives way to
/// thresholds that the environment sets, as Dask's does for its workers.
inline void reuse_freed_memory() {
#ifdef __GLIBC__
    for (const char* name : {"MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_", "MALLOC_TOP_PAD_"}) {
        if (std::getenv(name) != nullptr) return;
    }
    mallopt(M_MMAP_THRESHOLD, 32 << 20);  // the most that glibc would raise it to by itself
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 32 << 20);
#endif
}

}  // namespace echolux
