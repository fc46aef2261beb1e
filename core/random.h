#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "core/constants.h"

namespace echolux {

/// A bijection in which every input bit reaches every output bit (SplitMix64's constants).
constexpr uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

inline constexpr uint64_t golden_step = 0x9e3779b97f4a7c15;

/// Names a stream of random numbers by what it is for: `RandomKey(seed).with("shot noise").with(pixel)`.
/// Draws then depend on that name alone, never on the order in which threads reach them.
class RandomKey {
public:
    constexpr explicit RandomKey(uint64_t seed) : bits_(mix_bits(seed + golden_step)) {}

    constexpr RandomKey with(uint64_t part) const { return RandomKey(bits_ + part * golden_step); }
    constexpr RandomKey with(std::string_view text) const {
        RandomKey key = with(text.size());
        for (const char letter : text) key = key.with(static_cast<unsigned char>(letter));
        return key;
    }
    constexpr uint64_t bits() const { return bits_; }

private:
    uint64_t bits_;
};

/// The top 24 bits, as a number in [0, 1).
constexpr float unit_float(uint32_t bits) { return static_cast<float>(bits >> 8) * 0x1p-24F; }

/// The numbers of one stream, in order.
class Random {
public:
    constexpr explicit Random(RandomKey key) : state_(key.bits()) {}

    constexpr uint64_t bits() { return mix_bits(state_ += golden_step); }
    constexpr float uniform() { return unit_float(bits() >> 32); }
    constexpr double uniform(double low, double high) {
        return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
    }
    constexpr uint32_t below(uint32_t count) { return ((bits() >> 32) * count) >> 32; }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform(0, 1)));
        return radius * std::cos(uniform(0, two_pi));
    }

private:
    uint64_t state_;
};

}  // namespace echolux
