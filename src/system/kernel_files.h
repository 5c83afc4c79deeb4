/* Tells the running kernel's files from copies of them. */
#ifndef KTICKS_SYSTEM_KERNEL_FILES_H
#define KTICKS_SYSTEM_KERNEL_FILES_H

#include "base/common.h"

/* Whether the path is in a mounted /proc or /sys, and so is the running kernel's. */
bool is_kernel_file(const char *path);
/* Whether ROOT/proc is the running kernel's. */
bool is_live_root(const char *root);

#endif
