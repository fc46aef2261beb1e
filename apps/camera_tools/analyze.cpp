#include "apps/camera_tools/commands.h"
#include "apps/camera_tools/reports.h"
#include "apps/terminal.h"
#include "camera_models/analysis.h"
#include "core/error.h"
#include "core/parallel.h"
#include "datasets/figures/figure.h"

namespace echolux {
namespace {

constexpr size_t most_rows = 100'000;

/// One of the conditions. The table has every combination; a plot varies one, and holds the others at their middles.
struct Variable {
    std::string option, label;
    double Conditions::* member;
    Bounds bounds;
    bool logarithmic;
    std::vector<double> values;

    double middle() const { return values[values.size() / 2]; }
};

struct Study {
    std::string name;
    std::vector<Variable> variables;
    std::vector<Conditions> conditions{{}};
    std::vector<Performance> results;

    bool is_on_plot(const Conditions& row, const Variable& plotted) const {
        return std::ranges::all_of(variables, [&](const Variable& other) {
            return &other == &plotted || row.*other.member == other.middle();
        });
    }
};

/// Ranges that all the cameras reach, so that their plots compare like with like.
std::vector<double> common_ranges_m(const std::vector<Camera>& cameras) {
    constexpr int steps = 24;
    double near_m = 0, far_m = 10;
    for (const Camera& camera : cameras) {
        near_m = std::max(near_m, camera.decoder.min_z_m);
        far_m = std::min({far_m, camera.decoder.max_range_m, camera.decoder.max_z_m});
    }
    if (near_m >= far_m) reject("the cameras share no range below 10 m; give --range-m");
    std::vector<double> ranges_m(steps);
    for (int step = 0; step < steps; ++step) ranges_m[step] = std::lerp(near_m, far_m, (step + 0.5) / steps);
    return ranges_m;
}

/// Exposures that the user left out lie around the camera's own.
Study plan_study(const std::string& name, const Camera& camera, std::vector<Variable> variables) {
    const double exposure_s = camera.settings.middle().exposure_s;
    Study study{name, std::move(variables)};
    for (Variable& variable : study.variables) {
        if (variable.values.empty()) variable.values = {exposure_s / 4, exposure_s, exposure_s * 4};
        std::ranges::sort(variable.values);
        if (study.conditions.size() * variable.values.size() > most_rows)
            reject("the lists make over {} combinations", most_rows);
        std::vector<Conditions> combined;
        for (Conditions conditions : study.conditions) {
            for (const double value : variable.values)
                conditions.*variable.member = value, combined.push_back(conditions);
        }
        study.conditions = std::move(combined);
    }
    study.results.resize(study.conditions.size());
    return study;
}

std::string to_csv(const std::vector<Study>& studies) {
    std::string csv =
        "camera,range_m,albedo,ambient_w_m2,exposure_s,bias_m,noise_free_bias_m,precision_m,cramer_rao_m,mae_m,"
        "saturated,undecoded,wrongly_unwrapped\n";
    for (const Study& study : studies) {
        for (size_t row = 0; row < study.results.size(); ++row) {
            const auto& [range_m, albedo, ambient_w_m2, exposure_s] = study.conditions[row];
            const auto& [bias_m, precision_m, noise_free_bias_m, bound_m, mae_m, saturated, undecoded, wrong] =
                study.results[row];
            csv += fmt::format("{},{}\n", csv_text(study.name),
                               csv_numbers({range_m, albedo, ambient_w_m2, exposure_s, bias_m, noise_free_bias_m,
                                            precision_m, bound_m, mae_m, saturated, undecoded, wrong}));
        }
    }
    return csv;
}

struct Metric {
    std::string title;
    Axis axis;
    double (*line)(const Performance&), (*dots)(const Performance&);
};

const Metric metrics[] = {
    {"Precision (dots) and Cramér-Rao bound",
     {"mm", true},
     [](const Performance& p) { return 1e3 * p.bound_m; },
     [](const Performance& p) { return 1e3 * p.precision_m; }},
    {"Bias without noise, and with it (dots)",
     {"mm"},
     [](const Performance& p) { return 1e3 * p.noise_free_bias_m; },
     [](const Performance& p) { return 1e3 * p.bias_m; }},
    {"Lost or wrongly unwrapped; saturated (dots)",
     {"%", false, Limits{-3, 103}},
     [](const Performance& p) { return 100 * (p.undecoded_share + p.wrongly_unwrapped_share); },
     [](const Performance& p) { return 100 * p.saturated_share; }},
};

PlotPanel draw(const std::vector<Study>& studies, size_t variable_index, const Metric& metric) {
    const Variable& first = studies[0].variables[variable_index];
    PlotPanel panel{metric.title, {first.label, first.logarithmic && first.values[0] > 0}, metric.axis};
    for (size_t index = 0; index < studies.size(); ++index) {
        const Study& study = studies[index];
        const Variable& variable = study.variables[variable_index];
        for (const auto value_of : {metric.line, metric.dots}) {
            Series series{value_of == metric.line && &metric == &metrics[2] ? study.name : "",
                          {},
                          {},
                          value_of == metric.dots,
                          index};
            for (size_t row = 0; row < study.results.size(); ++row) {
                if (!study.is_on_plot(study.conditions[row], variable)) continue;
                series.x.push_back(study.conditions[row].*variable.member);
                series.y.push_back(value_of(study.results[row]));
            }
            panel.series.push_back(std::move(series));
        }
    }
    return panel;
}

}  // namespace

void analyze_command(CommandLine& line) {
    std::vector<std::filesystem::path> names;
    std::filesystem::path output_path, plot_path;
    std::vector<Variable> variables{
        {"--range-m", "range (m)", &Conditions::range_m, {1e-3, 1e4}, false},
        {"--albedo", "albedo", &Conditions::albedo, {1e-6, 1}, true, {0.05, 0.2, 0.5, 0.9}},
        {"--ambient-w-m2",
         "ambient light (W/m²)",
         &Conditions::ambient_w_m2,
         {0, 1e6},
         true,
         {0.001, 0.01, 0.1, 1, 10}},
        {"--exposure-s", "exposure of a channel (s)", &Conditions::exposure_s, {1e-9, 100}, true}};
    int trials = 2000;
    uint64_t seed = 0;
    line.required("CAMERA", &names, "Presets or YAML files");
    for (Variable& variable : variables)
        line.optional(variable.option, &variable.values, "Values of " + variable.label + ", with commas between them",
                      variable.bounds);
    line.optional("--trials", &trials, "Noisy measurements for each combination", {2, 1e6});
    line.seed(seed);
    line.output(output_path, "The CSV file to write");
    line.optional("--plot", &plot_path, "The picture; by default the output's name with .png");
    line.parse();

    std::vector<Camera> cameras;
    std::vector<std::filesystem::path> inputs;
    for (const std::filesystem::path& name : names) {
        const Camera& camera = cameras.emplace_back(Camera::load(name.string()));
        camera.require_time_of_flight("analyze");
        inputs.insert(inputs.end(), camera.source_files.begin(), camera.source_files.end());
    }
    OutputWithPlot output(output_path, ".csv", plot_path, inputs);
    if (variables[0].values.empty()) variables[0].values = common_ranges_m(cameras);
    std::vector<Study> studies;
    for (size_t index = 0; index < cameras.size(); ++index) {
        Study& study = studies.emplace_back(plan_study(names[index].string(), cameras[index], variables));
        const Analyzer analyzer(cameras[index], trials);
        Progress progress(progress_bar(), study.name, study.results.size());
        parallel_for(study.results.size(), [&](size_t row) {
            study.results[row] = analyzer.measure(study.conditions[row], RandomKey(seed).with(row));
            progress.advance();
        });
    }

    const auto middle = [&](size_t index) { return studies[0].variables[index].middle(); };
    Figure figure{
        fmt::format("Each row varies one condition from a wall at {:.3g} m, of albedo {:g}, under {:g} W/m², at the "
                    "middle exposure",
                    middle(0), middle(1), middle(2))};
    for (size_t index = 0; index < variables.size(); ++index) {
        if (index > 0 && studies[0].variables[index].values.size() == 1) continue;
        for (const Metric& metric : metrics) figure.panels.emplace_back(draw(studies, index, metric));
    }
    figure.save(output.plot);
    output.result.write(to_csv(studies));
    clear_progress_bar();
    fmt::print("Wrote {} and {}.\n", output_path.string(), output.plot_path.string());
}

}  // namespace echolux
