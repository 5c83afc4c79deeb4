/* Makes sure that a file can take the next interval of a series. */
#ifndef KTICKS_CLI_APPENDING_H
#define KTICKS_CLI_APPENDING_H

#include "document/document.h"

/*
 * Refuses a file that has other columns or another format, and removes a record that an earlier run
 * left half written. Sets whether there is anything to continue. `path` must be a regular file.
 */
bool prepare_to_append(struct document *document, const char *path, struct error *error);

#endif
