#include "commands.h"
#include "console.h"
#include "startup.h"

namespace sinew::cli {
namespace {

void add_commands(Arguments& program) {
    add_making(program);
    add_motions(program);
    add_info(program);
    add_render(program);
    add_view(program);
    add_plugins(program);
    program.footer("\"sinew COMMAND --help\" lists a command's options.");
}

int run(const std::vector<std::string>& words) {
    try {
        run_command_line(words, add_commands);
        show_progress("", 1);
        require_printed();
        return 0;
    } catch (const UsageError& error) {
        print_error(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return 1;
}

} // namespace
} // namespace sinew::cli

int main(int count, char** words) {
    return sinew::cli::run(sinew::cli::prepare_process(count, words));
}
