/* The ways in which people get a binary file through a serial console. */
#ifndef KTICKS_SNAPSHOT_ENCODINGS_H
#define KTICKS_SNAPSHOT_ENCODINGS_H

/* If the line belongs to one, the rest of a sentence that says how to undo it. Else NULL. */
const char *advice_for_encoded_line(const char *line);

#endif
