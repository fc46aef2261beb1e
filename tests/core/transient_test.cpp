#include "core/transient.h"

#include <numeric>

#include "core/hdf5_chunks.h"
#include "core/histogram.h"
#include "core/phasors.h"
#include "core/random.h"
#include "core/transient_file.h"
#include "tests/support/helpers.h"

namespace echolux::test {
namespace {

constexpr float echo_rate_per_m = 0.5F;

/// Each pixel has one return and a probe of its own. The two-bounce light decays as exp(-rate * excess), with a total
/// irradiance of 1, and the later light is the same a metre on.
Transient echoing_transient(int width = 7, int height = 3) {
    Transient transient{.lens = Lens::from_fov(width, height, 60),
                        .emitters = {{}},
                        .scene_id = "échos",
                        .objects = {{}},
                        .labels = Labels::of_size(width, height),
                        .light = {width, height}};
    auto& [w, h, returns, links, probes] = transient.light;
    std::vector<float> decay(801);
    for (int step = 0; step < 80000; ++step) {
        const double bin = (step + 0.5) / 100, late = bin - std::floor(bin);
        const double energy =
            echo_rate_per_m * std::exp(-echo_rate_per_m * bin * probes.bin_width_m) * probes.bin_width_m / 100;
        decay[step / 100] += energy * (1 - late);
        decay[step / 100 + 1] += energy * late;
    }
    Random random(RandomKey(3));
    for (int pixel = 0; pixel < width * height; ++pixel) {
        returns.first.push_back(pixel + 1);
        returns.path_m.push_back(random.uniform(1, 12));
        returns.spread_m.push_back(0);
        returns.energy.push_back(random.uniform(0.5, 1));
        returns.response.push_back(random.uniform(0.1, 0.3));
        returns.range_m.push_back(returns.path_m.back() / 2);
        returns.normal.push_back({0, 0, -127});
        returns.object.push_back(1);
        returns.bounces.push_back(1);
        returns.diffuse.push_back(1);
        links.first.push_back(pixel + 1);
        links.probe.push_back(pixel);
        links.weight.push_back(Links::whole);
        probes.append(decay, 0);
        probes.append(decay, 20);
    }
    return transient;
}

void save(const Transient& transient, const std::filesystem::path& path) {
    OutputFile output(path);
    save_transient(transient, output);
}

TEST(Phasors, MatchTheFourierTransformOfAnExponentialOnEverySimdTarget) {
    const Light light = echoing_transient().light;
    const std::vector<double> frequencies_hz{0, 16e6, 80e6, 120e6, 360e6};
    for_each_simd_target([&] {
        const LayerPhasors layers = reduce_to_phasors(light, frequencies_hz);
        for (int f = 0; f < 5; ++f) {
            const double k = wavenumber_rad_m(frequencies_hz[f]);
            for (int x = 0; x < light.width; ++x) {
                const int r = light.width + x;
                const std::complex<double> unit = std::polar(1.0, k * light.returns.path_m[r]);
                const auto echo =
                    1.0 * light.returns.response[r] * echo_rate_per_m / std::complex<double>(echo_rate_per_m, -k);
                const std::array expected{unit * (1.0 * light.returns.energy[r]), unit * echo,
                                          unit * echo * std::polar(1.0, k)};
                for (int layer = 0; layer < layer_count; ++layer) {
                    const std::complex<double> found(layers[layer].at(x, 1, 2 * f), layers[layer].at(x, 1, 2 * f + 1));
                    EXPECT_LT(std::abs(found - expected[layer]), 1e-4) << frequencies_hz[f] << " Hz, layer " << layer;
                }
            }
        }
    });
}

TEST(Histogram, KeepsEnergyAndMeanPathAndStartsAtTheDirectReturn) {
    const Light light = echoing_transient().light;
    std::vector<float> bins(static_cast<size_t>(last_arrival_m(light) / 0.01) + 1);
    add_histogram(light, 2, {.width_m = 0.01}, bins);
    const double path_m = light.returns.path_m[2], response = light.returns.response[2];
    const double energy = light.returns.energy[2] + 2 * response;
    double moment = 0;
    for (size_t bin = 0; bin < bins.size(); ++bin) moment += bins[bin] * (bin + 0.5) * 0.01;
    EXPECT_NEAR(std::accumulate(bins.begin(), bins.end(), 0.0), energy, 1e-4);
    EXPECT_NEAR(moment / energy, path_m + response * (2 / echo_rate_per_m + 1) / energy, 0.006);
    EXPECT_EQ(std::ranges::find_if(bins, [](float value) { return value > 0; }) - bins.begin(), int(path_m / 0.01));
}

TEST(Histogram, FollowsTheExponentialInAnyBinsOnEverySimdTarget) {
    const Light light = echoing_transient().light;
    const auto echoed_by = [&](double path_m) {  // the two layers, of which the second starts a metre later
        const auto share = [](double excess_m) { return 1 - std::exp(-echo_rate_per_m * std::max(0.0, excess_m)); };
        const double excess_m = path_m - light.returns.path_m[2];
        return light.returns.response[2] * (share(excess_m) + share(excess_m - 1));
    };
    for_each_simd_target([&] {
        Random random(RandomKey(5));
        for (int trial = 0; trial < 200; ++trial) {
            const Binning binning{std::exp(random.uniform(-6, 1)), random.uniform(-2, 15)};
            std::vector<float> bins(1 + random.below(300));
            add_histogram(light, 2, binning, bins, {0, 1, 1});
            double sum = echoed_by(binning.start_m);
            for (size_t bin = 0; bin < bins.size(); ++bin) {
                ASSERT_GE(bins[bin], 0);
                // A quarter of a stored bin's light may lie on the wrong side of an edge, where an echo begins.
                ASSERT_NEAR(sum += bins[bin], echoed_by(binning.start_m + (bin + 1) * binning.width_m), 2e-3);
            }
        }
    });
}

TEST(Phasors, BlendAnyNumberOfLinks) {
    const Light single = echoing_transient().light;
    Light blended = single;  // its probes are all alike, so a blend of them changes nothing
    blended.links = {};
    for (uint32_t r = 0; r < single.returns.size(); ++r) {
        for (uint32_t probe = 0; probe <= r; ++probe) {
            blended.links.probe.push_back(probe);
            blended.links.weight.push_back(probe == r ? Links::whole - 10 * r : 10);
        }
        blended.links.first.push_back(blended.links.probe.size());
    }
    for_each_simd_target([&] {
        const LayerPhasors expected = reduce_to_phasors(single, std::array{80e6});
        const LayerPhasors found = reduce_to_phasors(blended, std::array{80e6});
        for (size_t index = 0; index < found[later_layer].values().size(); ++index)
            EXPECT_NEAR(found[later_layer][index], expected[later_layer][index], 1e-6);
    });
}

TEST(Transient, TooFastACameraIsRefusedWithTheSettingThatWorks) {
    Transient transient = echoing_transient();
    transient.require_bandwidth(1063e6);
    EXPECT_TRUE(is_rejected([&] { transient.require_bandwidth(2e9); }, "bin_width_m: 0.0272"));
    transient.light.probes.bin_width_m = 0.0272;
    transient.require_bandwidth(2e9);
}

TEST(Transient, SlicesBlendInsideTheirSpanAndRefuseOutsideIt) {
    Transient transient;
    transient.slices = {{.time_s = -0.002}, {.time_s = 0.002}};
    EXPECT_EQ(transient.slices_at(0.002).size(), 1);
    EXPECT_FLOAT_EQ(transient.slices_at(0.001)[1].weight, 0.75F);
    EXPECT_TRUE(is_rejected([&] { transient.slices_at(0.003); }, "from -0.002 to 0.002 s"));
}

TEST(Chunks, PackToTheSameBytesWhereverTheMemoryLies) {
    Random random(RandomKey(1));
    std::vector<std::vector<char>> clutter;
    for (int trial = 0; trial < 40; ++trial) {
        std::vector<std::byte> values(1 + random.below(80));  // short repeats, on which a packer's hashes collide
        for (size_t at = 0, period = 1 + random.below(5); at < values.size(); ++at)
            values[at] = at < period || random.below(9) == 0 ? std::byte(random.below(256)) : values[at - period];
        const std::vector<std::byte> first = pack_chunk(values, values.size(), 1);
        for (clutter.clear(); clutter.size() < 50; clutter.emplace_back(70'000))
            ASSERT_EQ(pack_chunk(values, values.size(), 1), first);
    }
}

TEST(TransientFile, RoundTripsExactlyAndToTheSameBytes) {
    Transient transient = echoing_transient(41, 37);  // several chunks, the last one short
    transient.rgb = Image<Vec3>(41, 37);
    transient.rgb.at(3, 2) = {1, 2, 3};
    transient.slices = {{0.001, transient.light, Image<Vec2>(41, 37)}};
    const Scratch scratch;
    save(transient, scratch / "a.h5");
    const Transient loaded = load_transient(scratch / "a.h5");
    EXPECT_TRUE(loaded == transient);
    save(loaded, scratch / "b.h5");
    EXPECT_TRUE(file_bytes(scratch / "a.h5") == file_bytes(scratch / "b.h5"));
}

TEST(TransientFile, DamageIsAnErrorOrHarmless) {
    const Transient transient = echoing_transient();
    const Scratch scratch;
    save(transient, scratch / "a.h5");
    const std::string bytes = file_bytes(scratch / "a.h5");
    EXPECT_TRUE(is_rejected([&] { load_transient(scratch.write("b.h5", bytes.substr(0, 9000))); }, "b.h5: is damaged"));
    EXPECT_TRUE(is_rejected([&] { load_transient(scratch.write("b.h5", "view: {}")); }, "b.h5: is not an HDF5 file"));
    Random random(RandomKey(5));
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        std::string altered = bytes;
        altered[random.below(bytes.size())] ^= 0x10;
        try {
            EXPECT_TRUE(load_transient(scratch.write("b.h5", altered)) == transient) << trial;
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST(TransientFile, ALinkPastTheProbesIsRefused) {
    Transient transient = echoing_transient();
    transient.light.links.probe[4] = 1000;
    const Scratch scratch;
    save(transient, scratch / "a.h5");
    EXPECT_TRUE(is_rejected([&] { load_transient(scratch / "a.h5"); }, "links/probe holds"));
}

TEST(OutputFile, ReplacesOnlyOnCommitAndLeavesNothingBehind) {
    const Scratch scratch;
    const std::filesystem::path path = scratch.write("a", "old");
    for (const bool commit : {false, true}) {
        {
            OutputFile output(path);
            std::ofstream(output.temporary_path()) << "new";
            if (commit) output.commit();
        }
        EXPECT_EQ(file_bytes(path), commit ? "new" : "old");
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 1);
    }
    create_symlink(path, scratch / "link");
    EXPECT_TRUE(is_rejected([&] { reject_overwriting(scratch / "link", std::array{path}); }, "also an input"));
    EXPECT_TRUE(is_rejected([&] { OutputFile(scratch / "none/a"); }, "cannot be written"));
}

}  // namespace
}  // namespace echolux::test
