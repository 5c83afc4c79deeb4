/* The incidents of a log, on a screen. */
#ifndef KTICKS_PAGES_INCIDENTS_H
#define KTICKS_PAGES_INCIDENTS_H

#include "document/document.h"

/* The latest `most`. Brief ones have no evidence. */
void screen_incidents(struct screen *screen, const struct incidents *incidents, size_t most,
		      bool are_brief);
/* A line that holds the profile against the log's normal. */
void screen_against_normal(struct document *document);

#endif
