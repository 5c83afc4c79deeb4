/* The formats that a document can be written in. */
#ifndef KTICKS_FORMATS_FORMATS_H
#define KTICKS_FORMATS_FORMATS_H

#include "document/document.h"

enum {
	FORMAT_TABLE,
	FORMAT_TSV,
	FORMAT_JSON,
	FORMAT_HTML,
	FORMAT_PPROF,
	FORMAT_FOLDED,
	FORMAT_CALLGRIND,
	FORMAT_PROMETHEUS,
	FORMAT_COUNT
};

extern const struct format formats[FORMAT_COUNT];

#endif
