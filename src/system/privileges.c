#include "system/privileges.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "system/identity.h"

#define PARANOIA_PATH "proc/sys/kernel/perf_event_paranoid"
#define RESTRICTION_PATH "proc/sys/kernel/kptr_restrict"
#define UNKNOWN UINT64_MAX

enum { CAP_SYS_ADMIN = 21, CAP_PERFMON = 38 };
/* Debian adds this level of perf_event_paranoid, at which CAP_PERFMON is not enough. */
enum { ADMINS_ONLY = 3 };

/* The number after `label`, read as hex. One that is negative gives 0. */
static uint64_t number_in(const char *root, const char *relative, const char *label)
{
	char *content = read_if_there(root, relative);
	const char *at = content ? strstr(content, label) : NULL;
	uint64_t number = UNKNOWN;

	if (at) {
		at += strlen(label);
		if (!scan_hex(&at, &number))
			number = 0;
	}
	free(content);
	return number;
}

/* Root in a user namespace has every capability, but none that counts here. */
static bool has_capability(const char *root, unsigned capability)
{
	return number_in(root, "proc/self/status", "CapEff:\t") >> capability & 1 &&
	       (!exists_under(root, "proc/self/uid_map") ||
		number_in(root, "proc/self/uid_map", " 4294967295") != UNKNOWN);
}

const char *advice_for_perf_events(const char *root)
{
	uint64_t paranoia = number_in(root, PARANOIA_PATH, "");
	bool needs_admin = paranoia >= ADMINS_ONLY && paranoia != UNKNOWN;

	if (paranoia == 0 || has_capability(root, CAP_SYS_ADMIN) ||
	    (!needs_admin && has_capability(root, CAP_PERFMON)))
		return "no privilege is missing, so a seccomp filter or a security module forbids "
		       "it";
	if (needs_admin)
		return "at this kernel.perf_event_paranoid CAP_PERFMON is not enough: run as root, "
		       "with CAP_SYS_ADMIN and CAP_SYSLOG in a container, or set it to 0";
	return "run as root, with CAP_PERFMON (before Linux 5.8, CAP_SYS_ADMIN) and CAP_SYSLOG in "
	       "a container, or set kernel.perf_event_paranoid to 0";
}

const char *advice_for_addresses(const char *root)
{
	return number_in(root, RESTRICTION_PATH, "") == 2
		       ? "kernel.kptr_restrict hides them even from root; set it to 1"
		       : "run as root, with CAP_SYSLOG in a container";
}

bool addresses_are_public(const char *root)
{
	struct identity kernel;

	identity_read(&kernel, root, IGNORED);
	if (kernel.release[0] && !release_at_least(kernel.release, 2, 6, 38))
		return true;
	return number_in(root, RESTRICTION_PATH, "") == 0 &&
	       number_in(root, PARANOIA_PATH, "") <= 1;
}
