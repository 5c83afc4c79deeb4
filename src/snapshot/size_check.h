/* Holds a snapshot against the limits before it is parsed, which takes far more memory than its
 * text. */
#ifndef KTICKS_SNAPSHOT_SIZE_CHECK_H
#define KTICKS_SNAPSHOT_SIZE_CHECK_H

#include "base/input.h"

/* `records` is as envelope_unwrap() gives it. Reports failure through the input. */
void check_snapshot_size(const char *records, struct input *input);

#endif
