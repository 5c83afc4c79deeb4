/* Moves the ticks of a profile to other functions. */
#ifndef KTICKS_PROFILE_REWRITE_H
#define KTICKS_PROFILE_REWRITE_H

#include "profile/profile.h"

/* Adds to the profile the function that a place is to have, and gives it with the offset in it. */
typedef struct spot new_place(struct profile *profile, const struct function *function,
			      uint64_t offset, const void *context);

/*
 * Puts each spot, and each of its callers, where `move` says, or where it was if that is NULL.
 * The owner may have lowered the spots' counts. Functions and chains that no tick needs are
 * dropped.
 */
void profile_rewrite(struct profile *profile, new_place *move, const void *context);

#endif
