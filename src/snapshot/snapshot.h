/* A profile as one text file. kticks-snapshot(5) describes the format. */
#ifndef KTICKS_SNAPSHOT_SNAPSHOT_H
#define KTICKS_SNAPSHOT_SNAPSHOT_H

#include "profile/profile.h"
#include "snapshot/envelope.h"

/*
 * For ticks without names. The steps from one address to the next take half the room, which a log
 * needs, but releases before 0.3.0 cannot read them.
 */
enum address_form { WHOLE_ADDRESSES, ADDRESS_STEPS };

void snapshot_format(struct text *out, const struct profile *profile, enum address_form form);
/* The same without the envelope, for a pack. */
void snapshot_format_records(struct text *out, const struct profile *profile,
			     enum address_form form);
/* Writes it atomically, with mode 0600. */
bool snapshot_save(const char *path, const struct profile *profile, enum address_form form,
		   struct error *error);

/* Reports failure through the input, and says what else the file looks like. */
void snapshot_parse(struct profile *profile, struct input *input);
/* The same, but false and no failure if `other` has understood a text that has no snapshot. */
bool snapshot_parse_among(struct profile *profile, struct input *input,
			  const struct other_text *other);
/* The same for records that are out of their envelope. They are changed in the process. */
void snapshot_parse_records(struct profile *profile, char *records, uint64_t version,
			    struct input *input);
/* The first step of that. */
void check_snapshot_size(const char *records, struct input *input);

#endif
