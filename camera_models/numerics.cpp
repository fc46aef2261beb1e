// The only code of the camera models that sees Eigen.
#include "camera_models/numerics.h"

#include <Eigen/QR>
#include <algorithm>
#include <unsupported/Eigen/FFT>

namespace echolux {

std::vector<Complex> fourier_coefficients(std::span<const double> samples) {
    std::vector<Complex> signal(samples.begin(), samples.end()), spectrum = signal;
    if (samples.size() > 1) Eigen::FFT<double>().fwd(spectrum.data(), signal.data(), samples.size());
    for (Complex& value : spectrum) value /= static_cast<double>(samples.size());
    return spectrum;
}

std::vector<float> sum_harmonics(std::span<const Complex> harmonics, size_t count) {
    std::vector<Complex> spectrum(count), signal(count);
    for (size_t n = 0; n < harmonics.size(); ++n) spectrum[n % count] += std::conj(harmonics[n]);
    thread_local Eigen::FFT<double> fft;  // it keeps its plans, which cost as much as a transform
    fft.fwd(signal.data(), spectrum.data(), count);
    std::vector<float> values(count);
    std::ranges::transform(signal, values.begin(), [](Complex value) { return value.real(); });
    return values;
}

std::vector<double> least_squares(std::span<const double> a, std::span<const double> b) {
    const Eigen::Index rows = b.size(), columns = a.size() / b.size();
    const Eigen::MatrixXd matrix = Eigen::Map<const Eigen::MatrixXd>(a.data(), columns, rows).transpose();
    const Eigen::VectorXd x = matrix.colPivHouseholderQr().solve(Eigen::Map<const Eigen::VectorXd>(b.data(), rows));
    return {x.begin(), x.end()};
}

double interpolate(std::span<const double> xs, std::span<const double> ys, double x) {
    const size_t after = std::ranges::upper_bound(xs, x) - xs.begin();
    if (after == 0) return ys.front();
    if (after == xs.size()) return ys.back();
    return std::lerp(ys[after - 1], ys[after], (x - xs[after - 1]) / (xs[after] - xs[after - 1]));
}

double quantile(std::vector<float> values, double share) {
    if (values.empty()) return NAN;
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<ptrdiff_t>(place);
    std::ranges::nth_element(values, below);
    if (below + 1 == values.end()) return *below;
    return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

}  // namespace echolux
