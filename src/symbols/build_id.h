/* The hash by which the linker tells one build from another. */
#ifndef KTICKS_SYMBOLS_BUILD_ID_H
#define KTICKS_SYMBOLS_BUILD_ID_H

#include "base/common.h"

/* From ELF notes in either byte order. In hex, or NULL if they have none. The caller frees it. */
char *build_id_in(const char *notes, size_t length);
/* The same for what /sys shows of a running module, or of the kernel if `module` is NULL. */
char *read_build_id(const char *root, const char *module);

#endif
