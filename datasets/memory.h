#pragma once

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace echolux {

/// Has the C library keep freed images for the next sample. By default glibc hands them back to the kernel, and
/// faulting them in again takes a fifth of a sample's time.
inline void reuse_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);  // the most that glibc would raise it to by itself
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 32 << 20);
#endif
}

}  // namespace echolux
