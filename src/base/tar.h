/* The files in a tar archive, one after another. Nothing is unpacked under its own name. */
#ifndef KTICKS_BASE_TAR_H
#define KTICKS_BASE_TAR_H

#include "base/input.h"

struct tar_visitor {
	void *context;
	/* The path is the archive's, then a slash, then the file's own. */
	bool (*wants)(void *context, const char *path);
	/* It must close the input. */
	bool (*read)(void *context, struct input *file);
};

bool tar_is_next(struct input *input);
/* Reports failure through the input, and stops when `read` fails. */
void tar_visit(struct input *input, const struct tar_visitor *visitor);

#endif
