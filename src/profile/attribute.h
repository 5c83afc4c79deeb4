/* Gives every tick to exactly one function. */
#ifndef KTICKS_PROFILE_ATTRIBUTE_H
#define KTICKS_PROFILE_ATTRIBUTE_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/* Adds the ticks, and the modules' ranges, to what the profile has. For buckets, its facts must be
 * set. */
void profile_attribute(struct profile *profile, const struct samples *samples,
		       const struct symbols *symbols);
/* Sets the function that has most of the `width` bytes at a running address, and the offset in it.
 * False if the symbols have no range for the address. */
bool profile_place(struct profile *profile, const struct symbols *symbols, uint64_t address,
		   uint64_t width, struct spot *spot);
/* Only its name and module, which are borrowed. What is in no range passes for the image's. */
struct function function_at(const struct symbols *symbols, uint64_t address);
/* Records where the symbols have the kernel and each module, and the doubts about them. */
void profile_describe_symbols(struct profile *profile, const struct symbols *symbols);
/* Records only where the table has the kernel, and where its names are from. */
void profile_describe_kernel(struct profile *profile, const struct symtab *kernel);

#endif
