/* Another profiler's table, as people paste it into a report, among whatever else they wrote. */
#ifndef KTICKS_LISTINGS_LISTING_H
#define KTICKS_LISTINGS_LISTING_H

#include "base/input.h"
#include "profile/profile.h"

/* Reads a snapshot if the text has one, and else the first listing in it. Reports failure through
 * the input. */
void snapshot_or_listing_parse(struct profile *profile, struct input *input);

#endif
