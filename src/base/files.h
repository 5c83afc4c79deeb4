/* Paths, folders, and reads and writes that signals do not disturb. */
#ifndef KTICKS_BASE_FILES_H
#define KTICKS_BASE_FILES_H

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"

/* The caller frees these. A root of "" stands for "/". */
char *path_under(const char *root, const char *relative);
char *folder_of(const char *path);
/* Borrowed from the path. */
const char *base_name(const char *path);

bool path_exists(const char *path);
bool exists_under(const char *root, const char *relative);
bool is_folder(const char *path);
bool is_regular_file(const char *path);
/* True only for a regular file. */
bool is_same_file(const char *a, const char *b);
bool is_same_folder(const char *a, const char *b);
/* Whether the path leads to the file, of any kind, that the descriptor has open. */
bool is_open_as(int descriptor, const char *path);

/*
 * Calls `visit` for each entry but "." and "..", in no order, until it returns
 * false. False then, and when the folder cannot be read.
 */
bool visit_folder(const char *path, bool (*visit)(void *context, const char *name), void *context,
		  struct error *error);

/* While this is set, a signal that interrupts a write that has made no progress fails it. */
extern volatile sig_atomic_t writes_give_up;

/* These set errno on failure. */
ssize_t read_some(int descriptor, void *bytes, size_t length);
bool write_all(int descriptor, const void *bytes, size_t length);

#endif
