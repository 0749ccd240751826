// limits_benchmark SCRATCH SHARED: how long the files that are past a limit take to be refused.
#include "limits/excesses.h"
#include "process.h"

#include <fmt/format.h>

#include <map>

int main(int count, char** arguments) {
    using namespace sinew;
    bench::require(count == 3, "usage: limits_benchmark SCRATCH SHARED");
    std::multimap<double, std::string> names_by_time;
    for (const test::Excess& excess : test::excesses()) {
        const std::filesystem::path file = std::filesystem::path(arguments[1]) / excess.file_name;
        excess.write(file);
        const double seconds = bench::least_seconds(3, [&] {
            const bench::Cost cost = bench::run_command({"sh", "-c", test::capped_reading(SINEW_PROGRAM, file)});
            bench::require(cost.status == 1, excess.file_name + " was not refused");
        });
        names_by_time.emplace(seconds, excess.file_name);
        std::filesystem::remove(file);
    }
    const auto& [seconds, name] = *names_by_time.rbegin();
    bench::print_row(fmt::format("Refuse the slowest of {} files past a limit, in 1 GB", names_by_time.size()), "",
                     fmt::format("{:.2f} s", seconds), name);
}
