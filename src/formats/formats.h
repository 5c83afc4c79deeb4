/* The formats that a document can be written in. */
#ifndef KTICKS_FORMATS_FORMATS_H
#define KTICKS_FORMATS_FORMATS_H

#include "document/document.h"

/* The first is the default. Ends with a NULL name. */
extern const struct format formats[];

/* Adds the names of the formats that show tables, or of all. */
void list_formats(struct text *out, bool of_profiles_too, const char *separator);

#endif
