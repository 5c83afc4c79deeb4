/* The only code that writes to the kernel. It refuses anything that is a saved copy. */
#ifndef KTICKS_SOURCES_CONTROL_H
#define KTICKS_SOURCES_CONTROL_H

#include "base/error.h"

#define PROFILING_SWITCH_PATH "sys/kernel/profiling"

bool control_reset(const char *buffer_path, struct error *error);
/* Also resets. Few architectures still accept a multiplier. */
bool control_set_multiplier(const char *buffer_path, int multiplier, struct error *error);
bool control_enable(const char *root, unsigned shift, struct error *error);

#endif
