#include "core/image.h"

#include <sys/mman.h>

namespace echolux {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr size_t page = 2 << 20;
    if (bytes >= 4 * page && std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace echolux
