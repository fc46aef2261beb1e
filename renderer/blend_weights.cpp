#include "renderer/blend_weights.h"

#include "core/constants.h"
#include "core/transient.h"

namespace echolux {

std::array<uint8_t, max_blended> blend_weights(std::span<const ProbeOffset> offsets) {
    // Expected squared errors against one probe's noise: of a slope over one spacing, and of a bend.
    constexpr float slope_cost = 12, bend_cost = 2;
    constexpr float least_weight_share = 0.08F;
    constexpr int sweeps = 12;
    const size_t count = offsets.size();
    std::array<std::array<float, max_blended>, max_blended> cost{};
    std::array<float, max_blended> weights{}, pull{}, stiffness{};
    for (size_t i = 0; i < count; ++i) {
        for (size_t j = 0; j <= i; ++j) cost[i][j] = cost[j][i] = slope_cost * dot(offsets[i], offsets[j]);
        cost[i][i] += 1 + bend_cost * square(cost[i][i] / slope_cost);
        stiffness[i] = 1 / cost[i][i];
    }
    // Minimising w'Cw / 2 - sum(w) over w >= 0, one weight at a time, gives the best blend up to its scale.
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (size_t i = 0; i < count; ++i) {
            const float change = std::max((1 - pull[i]) * stiffness[i], -weights[i]);
            weights[i] += change;
            for (size_t j = 0; j < max_blended; ++j) pull[j] += change * cost[i][j];
        }
    }

    // Slight weights would cost more to store than they give. The running sum is rounded, so that the total is exact.
    const float least = least_weight_share * std::ranges::max(weights);
    float total = 0;
    for (float& weight : weights) total += weight = weight < least ? 0 : weight;
    std::array<uint8_t, max_blended> codes{};
    float running = 0;
    long given = 0;
    for (size_t i = 0; i < count; ++i) {
        running += weights[i];
        codes[i] = std::lrint(running / total * Links::whole) - given;
        given += codes[i];
    }
    return codes;
}

}  // namespace echolux
