/* What was measured, as the lines that head a table. */
#ifndef KTICKS_ANALYSIS_SUMMARY_H
#define KTICKS_ANALYSIS_SUMMARY_H

#include "analysis/view.h"

uint64_t rate_hz(const struct facts *facts);
/* TICKS, or whatever the mode counts. */
const char *count_heading(enum mode mode);
/* The kernel, the source and the time. Returns that line; forced symbols get another. */
const char *add_summary_line(struct tally *heading, const struct profile *profile,
			     const char *lead);
/* Where the symbols are from, and what a count is. */
void add_details(struct tally *heading, const struct profile *profile);
/* How busy the CPUs in the view were. */
void add_busy_line(struct tally *heading, const struct profile *profile, const struct view *view);

#endif
