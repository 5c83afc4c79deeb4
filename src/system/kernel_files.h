/* The kernel's own files: how to tell them from copies, and how to find and read them. */
#ifndef KTICKS_SYSTEM_KERNEL_FILES_H
#define KTICKS_SYSTEM_KERNEL_FILES_H

#include "base/text.h"

/* Patterns for the entries of /proc that are processes. */
#define PROCESS_FOLDERS "0* 1* 2* 3* 4* 5* 6* 7* 8* 9*"

/* Whether the path is in a mounted /proc or /sys, and so is the running kernel's. */
bool is_kernel_file(const char *path);
/* Whether ROOT/proc is the running kernel's. */
bool is_live_root(const char *root);
/* Gives `visit` the path of each entry whose name matches, in no order, until it returns false. */
void walk_folder(const char *root, const char *relative, const char *patterns,
		 bool (*visit)(void *context, const char *path), void *context);
/* Adds the first word of the file, or "-", and a space. */
void add_first_word(struct text *words, const char *folder, const char *file);
/* Whether that interface's folder has the entry. */
bool link_has(const char *root, const char *interface, const char *entry);

#endif
