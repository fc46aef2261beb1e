#pragma once

#include <complex>
#include <span>
#include <vector>

namespace echolux {

using Complex = std::complex<double>;

/// The mean of samples[j] * exp(-2 pi i n j / size), for each n below the size.
std::vector<Complex> fourier_coefficients(std::span<const double> samples);

/// One period of the real part of the sum of harmonics[n] * exp(i n angle), at `count` angles.
std::vector<float> sum_harmonics(std::span<const Complex> harmonics, size_t count);

/// The x that brings A x nearest to b; A is row-major, with a row for each entry of b.
std::vector<double> least_squares(std::span<const double> a, std::span<const double> b);

/// Linear between the points, whose x ascend, and level beyond them.
double interpolate(std::span<const double> xs, std::span<const double> ys, double x);

/// The value below which this share of the values lie; NaN if there are none.
double quantile(std::vector<float> values, double share);

}  // namespace echolux
