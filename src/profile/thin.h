/* Makes an interval small enough to keep for days. */
#ifndef KTICKS_PROFILE_THIN_H
#define KTICKS_PROFILE_THIN_H

#include "profile/profile.h"

/*
 * Gives up offsets and call chains, and joins the smallest rows. The total, and the ticks of each
 * module, subsystem, main function and main process stay exact. It adds a warning that says so.
 */
void profile_thin(struct profile *profile);

/* Whether it stands for the small functions of its module and subsystem. */
bool function_is_joined(const struct function *function);

#endif
