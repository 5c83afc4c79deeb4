/* Which kernel, which boot, and what its profiler counts. Unknown strings are empty. */
#ifndef KTICKS_SYSTEM_IDENTITY_H
#define KTICKS_SYSTEM_IDENTITY_H

#include "base/error.h"

/* Up to MODE_KVM, numbered as /sys/kernel/profiling numbers them. */
enum mode { MODE_UNKNOWN, MODE_TIMER, MODE_SCHEDULE, MODE_SLEEP, MODE_KVM, MODE_DROPS, MODE_COUNT };

struct identity {
	char release[72], version[400], host[72], boot_id[40];
	enum mode mode;
	bool may_be_relocated; /* recent enough for KASLR, and not told otherwise */
};

extern const char *const mode_names[MODE_COUNT];

/* What a count is in that mode: "ticks", "scheduler calls" and so on. */
const char *unit_of(enum mode mode);

bool identity_read(struct identity *identity, const char *root, struct error *error);
/* False when the release is unknown. */
bool release_at_least(const char *release, uint64_t major, uint64_t minor, uint64_t patch);
/* False then too: a kernel of unknown age is most likely recent. */
static inline bool release_before(const char *release, uint64_t major, uint64_t minor,
				  uint64_t patch)
{
	return release_at_least(release, 0, 0, 0) &&
	       !release_at_least(release, major, minor, patch);
}

bool predates_sampler(const struct identity *identity);
bool histogram_drops_modules(const struct identity *identity);
/* The length of this machine's timer tick, or 0 on kernels that do not tell. */
uint64_t running_tick_ns(void);
/* The shortest time that its timers can keep. */
uint64_t timer_resolution_ns(void);

#endif
