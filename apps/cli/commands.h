// The commands. Each function adds one to the program, with its arguments and its work.
#pragma once

#include "arguments.h"

namespace sinew::cli {

void add_info(Arguments& program);
void add_convert(Arguments& program);
void add_render(Arguments& program);
void add_view(Arguments& program);
void add_bind(Arguments& program);
void add_rig(Arguments& program);
void add_animate(Arguments& program);
void add_motions(Arguments& program);
void add_plugins(Arguments& program);

} // namespace sinew::cli
