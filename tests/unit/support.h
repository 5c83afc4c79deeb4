/* What the unit tests share. */
#ifndef KTICKS_TESTS_UNIT_SUPPORT_H
#define KTICKS_TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
/* kticks has a fail() of its own. */
#undef fail

#include "base/text.h"

/* The same sequence on every machine. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

/* Writes the text to a file that lasts until the program ends. Up to four slots exist. */
const char *scratch_file(size_t slot, const struct text *content);

#endif
