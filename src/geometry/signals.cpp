#include "geometry/signals.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

std::ptrdiff_t blur_radius(const Signal& signal, float deviation) {
    return std::min(static_cast<std::ptrdiff_t>(std::ceil(2.5F * deviation)), std::ssize(signal) - 1);
}

} // namespace

Signal fit_signal(std::span<const Wish> wishes) {
    // The normal equations are tridiagonal. Eliminating forwards leaves each value as offset + gain * the next.
    const std::size_t count = wishes.size();
    std::vector<double> offset(count);
    std::vector<double> gain(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Wish& now = wishes[i];
        const Wish next = i + 1 < count ? wishes[i + 1] : Wish{};
        const double before = i > 0 ? double{now.stiffness} * now.stiffness : 0.0;
        const double after = double{next.stiffness} * next.stiffness;
        const double diagonal = now.weight + after + (i > 0 ? before * (1 - gain[i - 1]) : 0.0);
        const double pull = i > 0 ? before * (now.step + offset[i - 1]) : 0.0;
        offset[i] = (double{now.weight} * now.value - after * next.step + pull) / diagonal;
        gain[i] = after / diagonal;
    }
    Signal signal(count);
    double value = 0;
    for (std::size_t i = count; i-- > 0;) {
        value = offset[i] + gain[i] * value;
        signal[i] = static_cast<float>(value);
    }
    return signal;
}

Signal blurred(const Signal& signal, float deviation) {
    const std::ptrdiff_t radius = blur_radius(signal, deviation);
    const std::ptrdiff_t last = std::ssize(signal) - 1;
    Signal kernel;
    float total = 0;
    for (std::ptrdiff_t k = -radius; k <= radius; ++k) {
        kernel.push_back(std::exp(-0.5F * static_cast<float>(k * k) / (deviation * deviation)));
        total += kernel.back();
    }
    const auto at = [&](std::ptrdiff_t i) {
        return i < 0 ? 2 * signal[0] - signal[-i] : (i > last ? 2 * signal[last] - signal[2 * last - i] : signal[i]);
    };
    Signal result(signal.size(), 0.0F);
    for (std::ptrdiff_t i = 0; i <= last; ++i) {
        for (std::ptrdiff_t k = -radius; k <= radius; ++k) {
            result[i] += kernel[k + radius] / total * at(i + k);
        }
    }
    return result;
}

std::vector<glm::vec4> blurred(std::vector<glm::vec4> signal, float deviation) {
    Signal part(signal.size());
    for (int k = 0; k < 4; ++k) {
        std::ranges::transform(signal, part.begin(), [k](const glm::vec4& value) { return value[k]; });
        if (std::ranges::any_of(part, [](float value) { return value != 0; })) {
            const Signal smooth = blurred(part, deviation);
            for (std::size_t i = 0; i < signal.size(); ++i) {
                signal[i][k] = smooth[i];
            }
        }
    }
    return signal;
}

Signal upper_envelope(const Signal& signal, float deviation) {
    const std::ptrdiff_t radius = blur_radius(signal, deviation);
    Signal widened(signal.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(signal); ++i) {
        widened[i] = *std::max_element(signal.begin() + std::max<std::ptrdiff_t>(i - radius, 0),
                                       signal.begin() + std::min(i + radius + 1, std::ssize(signal)));
    }
    Signal result = blurred(widened, deviation);
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] = std::max(result[i], signal[i]);
    }
    return result;
}

float quantile(Signal values, float share) {
    if (values.empty()) {
        return 0;
    }
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

} // namespace sinew
