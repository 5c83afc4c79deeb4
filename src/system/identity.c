#include "system/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/lines.h"
#include "base/parse.h"

#ifndef CLOCK_MONOTONIC_COARSE
#define CLOCK_MONOTONIC_COARSE 6
#endif

const char *const mode_names[MODE_COUNT] = {
	"unknown", "timer", "schedule", "sleep", "kvm", "drops"
};

const char *unit_of(enum mode mode)
{
	static const char *const units[MODE_COUNT] = { "ticks",           "ticks",
						       "scheduler calls", "units of sleep time",
						       "VM exits",        "dropped packets" };

	return units[mode];
}

/* Takes the first line that matches the pattern, which passes over a pasted prompt. */
static bool read_field(const char *root, const char *relative, const char *pattern, char *field,
		       size_t size, struct error *error)
{
	char *content, *cursor, *line;
	bool ok = read_small_file(root, relative, &content, error);

	for (cursor = content; cursor && (line = next_line(&cursor));) {
		line = skip_blanks(line);
		if (matches(pattern, strlen(pattern), line)) {
			snprintf(field, size, "%s", line);
			break;
		}
	}
	free(content);
	return ok;
}

static bool read_command_line(struct identity *identity, const char *root, struct error *error)
{
	char *line, *word;
	bool ok = read_small_file(root, "proc/cmdline", &line, error);

	identity->may_be_relocated = release_at_least(identity->release, 3, 14, 0);
	for (char *cursor = line; cursor && (word = next_word(&cursor));) {
		if (equal(word, "nokaslr"))
			identity->may_be_relocated = false;
		if (!starts_with(word, "profile="))
			continue;
		identity->mode = MODE_TIMER;
		for (int mode = MODE_SCHEDULE; mode <= MODE_KVM; mode++)
			if (starts_with(word + strlen("profile="), mode_names[mode]))
				identity->mode = (enum mode)mode;
	}
	free(line);
	return ok;
}

bool identity_read(struct identity *identity, const char *root, struct error *error)
{
	const char *release = identity->version + strlen("Linux version ");
	char mode[4] = "";
	bool ok;

	*identity = (struct identity){ 0 };
	if (!read_field(root, "proc/version", "Linux version *", identity->version,
			sizeof identity->version, error))
		return false;
	memcpy(identity->release, release,
	       (size_t)min_u64(strcspn(release, " "), sizeof identity->release - 1));
	ok = (identity->release[0] ||
	      read_field(root, "proc/sys/kernel/osrelease", "*.*", identity->release,
			 sizeof identity->release, error)) &&
	     read_field(root, "proc/sys/kernel/hostname", "*", identity->host,
			sizeof identity->host, error) &&
	     read_field(root, "proc/sys/kernel/random/boot_id", "*", identity->boot_id,
			sizeof identity->boot_id, error) &&
	     read_command_line(identity, root, error) &&
	     read_field(root, "sys/kernel/profiling", "*", mode, sizeof mode, error);
	if (decimal_or_zero(mode) > MODE_UNKNOWN && decimal_or_zero(mode) <= MODE_KVM)
		identity->mode = (enum mode)decimal_or_zero(mode);
	return ok;
}

bool release_at_least(const char *release, uint64_t major, uint64_t minor, uint64_t patch)
{
	uint64_t its_major, its_minor, its_patch = 0;

	if (!scan_decimal(&release, &its_major) || *release++ != '.' ||
	    !scan_decimal(&release, &its_minor))
		return false;
	if (*release++ == '.')
		scan_decimal(&release, &its_patch);
	if (its_major != major)
		return its_major > major;
	return its_minor != minor ? its_minor > minor : its_patch >= patch;
}

bool predates_sampler(const struct identity *identity)
{
	return identity->release[0] && !release_at_least(identity->release, 2, 6, 32);
}

bool histogram_drops_modules(const struct identity *identity)
{
	return release_at_least(identity->release, 6, 11, 0) ||
	       starts_with(identity->release, "2.0.");
}

static uint64_t resolution_ns(clockid_t clock)
{
	struct timespec resolution;

	if (clock_getres(clock, &resolution) != 0 || resolution.tv_sec != 0)
		return 0;
	return (uint64_t)resolution.tv_nsec;
}

uint64_t running_tick_ns(void)
{
	/* The coarse clock advances once per tick. */
	return resolution_ns(CLOCK_MONOTONIC_COARSE);
}

uint64_t timer_resolution_ns(void)
{
	return resolution_ns(CLOCK_MONOTONIC);
}
