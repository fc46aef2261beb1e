#pragma once

#include <iterator>
#include <stdexcept>
#include <string>

#include "core/geometry.h"
#include "core/random.h"

namespace echolux {

/// An interval of a coordinate, or of a number to draw.
struct Span {
    double low = 0, high = 0;

    static Span around(double middle, double length) { return {middle - length / 2, middle + length / 2}; }
    double middle() const { return (low + high) / 2; }
    double length() const { return high - low; }
    Span inset(double by) const { return {low + by, high - by}; }
    /// One of `count` equal pieces.
    Span piece(int index, int count) const {
        return {low + length() * index / count, low + length() * (index + 1) / count};
    }
};

/// Random choices for building scenes. Draw in separate statements or within braces: the order in which a function's
/// arguments are evaluated differs between compilers.
class Dice {
public:
    explicit Dice(RandomKey key) : random_(key) {}

    double between(double low, double high) { return random_.uniform(low, high); }
    double within(Span span) { return between(span.low, span.high); }
    Vec3d between(Vec3d low, Vec3d high) {
        return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
    }
    /// Both ends included.
    int count(int low, int high) { return low + static_cast<int>(random_.below(high - low + 1)); }
    bool chance(double probability) { return between(0, 1) < probability; }
    double sign() { return chance(0.5) ? -1 : 1; }
    Vec3d direction() { return normalized(Vec3d{random_.normal(), random_.normal(), random_.normal()}); }
    template <typename Choices>
    auto pick(const Choices& choices) {
        return std::data(choices)[random_.below(std::size(choices))];
    }
    template <typename T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[random_.below(choices.size())];
    }
    RandomKey key() { return RandomKey(random_.bits()); }

private:
    Random random_;
};

/// The row of one of our own tables, by a name that our own code gives.
template <typename Table>
const auto& row_named(const Table& table, std::string_view name) {
    for (const auto& row : table) {
        if (row.name == name) return row;
    }
    throw std::logic_error("no row is named " + std::string(name));
}

}  // namespace echolux
