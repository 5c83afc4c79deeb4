/* The tables of readprofile(8), byte for byte, with each bucket under its true function. */
#ifndef KTICKS_FORMATS_READPROFILE_LAYOUT_H
#define KTICKS_FORMATS_READPROFILE_LAYOUT_H

#include "profile/profile.h"
#include "symbols/symtab.h"

struct readprofile_flags {
	bool verbose, all, bins, counters;
};

/* Writes to standard output as it goes, since -a -s prints every bucket. */
bool write_readprofile(const struct profile *profile, const struct symtab *kernel,
		       const struct readprofile_flags *flags, struct error *error);

#endif
