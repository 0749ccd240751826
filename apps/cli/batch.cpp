#include "batch.h"

namespace sinew::cli {

void Batch::declare(Arguments& arguments, const Argument& input, const std::string& extension) {
    extension_ = extension;
    arguments.add(input, inputs);
    arguments.add({"-o,--output", "OUT", "The file to write; its extension names the format"}, output_);
    loader_.declare(arguments);
}

void Batch::run(const std::function<void(Job&)>& work) {
    if (output_.empty() || inputs.size() != 1) {
        throw UsageError("give one input and -o OUT");
    }
    Job job(loader_, inputs.front(), output_, false);
    work(job);
}

} // namespace sinew::cli
