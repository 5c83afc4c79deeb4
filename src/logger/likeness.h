/* Which intervals may be added up. */
#ifndef KTICKS_LOGGER_LIKENESS_H
#define KTICKS_LOGGER_LIKENESS_H

#include "profile/profile.h"

/* Whether their sum would hide no alarm, leap of load or stop of traffic. They must be judged. */
bool intervals_are_alike(const struct profile *a, const struct profile *b);

#endif
