#include "snapshot/fields.h"

#include "base/clock.h"

#define AT(member) offsetof(struct profile, member)
#define SIZE(member) sizeof(((struct profile *)NULL)->member)

const struct fact_field fact_fields[] = {
	{ "release", FIELD_STRING, AT(facts.kernel.release), SIZE(facts.kernel.release) },
	{ "version", FIELD_STRING, AT(facts.kernel.version), SIZE(facts.kernel.version) },
	{ "host", FIELD_STRING, AT(facts.kernel.host), SIZE(facts.kernel.host) },
	{ "boot-id", FIELD_STRING, AT(facts.kernel.boot_id), SIZE(facts.kernel.boot_id) },
	{ "_stext", FIELD_HEX, AT(facts.stext), UINT64_MAX },
	{ "_etext", FIELD_HEX, AT(facts.etext), UINT64_MAX },
	{ "digits", FIELD_DECIMAL, AT(facts.address_digits), 16 },
	{ "step", FIELD_DECIMAL, AT(facts.step), UINT32_C(1) << 31 },
	{ "buckets", FIELD_DECIMAL, AT(facts.buckets), UINT32_MAX },
	{ "period-ns", FIELD_DECIMAL, AT(facts.period_ns), 1000000000 },
	{ "longest-period-ns", FIELD_DECIMAL, AT(facts.longest_period_ns), 1000000000 },
	{ "start-ms", FIELD_DECIMAL, AT(start.wall_ms), LATEST_TIME_MS },
	{ "end-ms", FIELD_DECIMAL, AT(end.wall_ms), LATEST_TIME_MS },
	{ "start-uptime-ms", FIELD_DECIMAL, AT(start.uptime_ms), LATEST_TIME_MS },
	{ "end-uptime-ms", FIELD_DECIMAL, AT(end.uptime_ms), LATEST_TIME_MS },
	{ "boot-time", FIELD_DECIMAL, AT(end.boot_time), LATEST_TIME_MS },
	{ "counted-ms", FIELD_DECIMAL, AT(counters.duration_ms), UINT64_MAX },
	{ "duration-ms", FIELD_DECIMAL, AT(facts.duration_ms), UINT64_MAX },
	{ "lost", FIELD_DECIMAL, AT(facts.lost), UINT64_MAX },
	{ "throttled", FIELD_DECIMAL, AT(facts.throttled), UINT64_MAX },
	{ "own-ms", FIELD_DECIMAL, AT(facts.own_ms), UINT64_MAX },
	{ "late-ms", FIELD_DECIMAL, AT(facts.late_ms), UINT64_MAX },
	{ "overrun-ms", FIELD_DECIMAL, AT(facts.overrun_ms), UINT64_MAX },
	{ "skew-ms", FIELD_DECIMAL, AT(counters.skew_ms), UINT64_MAX },
	{ "inputs", FIELD_DECIMAL, AT(facts.inputs), UINT64_MAX },
	{ "forced", FIELD_DECIMAL, AT(facts.forced), 1 },
	{ "only-shares", FIELD_DECIMAL, AT(facts.has_only_shares), 1 },
	{ "callers", FIELD_DECIMAL, AT(facts.wants_chains), 1 },
	{ "only-charges", FIELD_DECIMAL, AT(facts.has_only_charges), 1 },
	{ NULL, FIELD_STRING, 0, 0 },
};
