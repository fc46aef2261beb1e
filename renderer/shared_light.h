#pragma once

#include "renderer/budget.h"
#include "renderer/noise.h"

namespace echolux {

/// Sharp light for every pixel, and indirect light at probes that pixels share.
LightDraft render_shared_light(const Stage& stage, const Budget& budget, RandomKey key,
                               const ProgressListener& listener);

}  // namespace echolux
