/* How fast the traffic runs, in the words of whoever waits for it. */
#ifndef KTICKS_TRIAGE_SPEED_H
#define KTICKS_TRIAGE_SPEED_H

#include "triage/diagnosis.h"

/* "7.6 Mbit/s". */
struct short_text in_bits(uint64_t per_second);
/* The same for so many bytes in the span. */
struct short_text speed_of(const struct traffic *traffic, uint64_t bytes);

/* "Downloads run at 7.6 Mbit/s", for the bytes that a link sent or received. */
void add_speed(struct text *text, const struct traffic *traffic, const struct link *link,
	       bool is_sending, uint64_t bytes);
/* Names the host that has most of the bytes, if conntrack tells. */
void add_top_host(struct text *evidence, const struct traffic *traffic);

/* Completes not-cpu, where it leads. */
void tell_room(const struct traffic *traffic, struct finding *finding);

#endif
