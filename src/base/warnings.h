/*
 * Doubts that travel with a result. What is kept is a code and its details, so that code can
 * test for one; the sentence is made at output.
 */
#ifndef KTICKS_BASE_WARNINGS_H
#define KTICKS_BASE_WARNINGS_H

#include "base/tally.h"

enum warning_code {
	WARNING_TEXT, /* a sentence from a snapshot that has no code for it */
	WARNING_UNREAD_LINE,
	WARNING_UNREAD_LINES,
	WARNING_STRAY_ADDRESS,
	WARNING_LONG_FUNCTION,
	WARNING_NO_LOCALS,
	WARNING_OWN_SYMBOLS,
	WARNING_UNCHECKED_MAP,
	WARNING_EXPORTED_ONLY,
	WARNING_UNPLACED_MODULE,
	WARNING_RESET,
	WARNING_NO_SOURCE,
	WARNING_SOME_CPUS,
	WARNING_UNREAD_COUNTER,
	/* The small build gives only the names of the rest. */
	WARNING_LATER, /* a code from a snapshot that this version does not know */
	WARNING_EMPTY_MAP_FOLDER,
	WARNING_MODULE_RESTARTED,
	WARNING_MODULE_CHANGED,
	WARNING_NO_MODULE_BUFFERS,
	WARNING_REGISTER_CALLERS,
	WARNING_STALE_CALLERS,
	WARNING_NO_CALLERS,
	WARNING_CPU_CHANGED,
	WARNING_SUSPENDED,
	WARNING_UNSIZED_BPF,
	WARNING_OFFSETS_LOST,
	WARNING_LABELS_JOINED,
	WARNING_SNAPSHOT_SYMBOLS,
	WARNING_UNSECTIONED,
	WARNING_NO_SOURCE_AT_TIMES,
	WARNING_NO_NAMES,
	WARNING_GAP,
	WARNING_REBOOT,
	WARNING_CLOCK_WENT_BACK,
	WARNING_REPEATED_HOUR,
	WARNING_ONLY_SHARES,
	WARNING_READPROFILE,
	WARNING_SECOND_LISTING,
	WARNING_PACKED,
	WARNING_MIXED_RATES,
	WARNING_UNKNOWN_RATES,
	WARNING_MIXED_KERNELS,
	WARNING_WARNED_INPUTS,
	WARNING_CODE_COUNT
};

#define WARNING_DETAILS 3

struct warning {
	enum warning_code code;
	const char *details[WARNING_DETAILS]; /* such as a module's name; NULL or "" where unused */
};

/* In order of arrival, and each only once. A zeroed struct is empty. */
struct warnings {
	struct tally packed;
};

void warnings_deinit(struct warnings *warnings);
void warnings_add(struct warnings *warnings, const struct warning *warning);
/* Takes the details one by one, or NULL for none. */
#define add_warning(warnings, code, ...) \
	warnings_add(warnings, &(struct warning){ code, { __VA_ARGS__ } })
void warnings_add_all(struct warnings *warnings, const struct warnings *from);

static inline size_t warnings_count(const struct warnings *warnings)
{
	return warnings->packed.count;
}

/* The details are borrowed. */
struct warning warnings_get(const struct warnings *warnings, size_t index);
bool warnings_have(const struct warnings *warnings, enum warning_code code);
/* Adds a sentence for each, with `lead` before it. */
void warnings_put_in_words(struct tally *words, const struct warnings *warnings, const char *lead);

/* As a snapshot stores the code. */
const char *warning_name(enum warning_code code);
bool find_warning_code(const char *name, enum warning_code *code);

#endif
