/* The kernel's own files: how to tell them from copies, and to read those of sysfs. */
#ifndef KTICKS_SYSTEM_KERNEL_FILES_H
#define KTICKS_SYSTEM_KERNEL_FILES_H

#include "base/common.h"
#include "base/text.h"

/* Whether the path is in a mounted /proc or /sys, and so is the running kernel's. */
bool is_kernel_file(const char *path);
/* Whether ROOT/proc is the running kernel's. */
bool is_live_root(const char *root);
/* Adds the first word of the file, or "-", and a space. */
void add_first_word(struct text *words, const char *folder, const char *file);
/* Whether that interface's folder has the entry. */
bool link_has(const char *root, const char *interface, const char *entry);

#endif
