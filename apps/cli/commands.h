// The commands. Each function adds some to the program, with their arguments and their work.
#pragma once

#include "arguments.h"

namespace sinew::cli {

void add_info(Arguments& program);
void add_render(Arguments& program);
void add_view(Arguments& program);
void add_making(Arguments& program);
void add_motions(Arguments& program);
void add_plugins(Arguments& program);

} // namespace sinew::cli
