#include "snapshot/fields.h"

#define AT(member) offsetof(struct profile, member)
#define SIZE(member) sizeof(((struct profile *)NULL)->member)

const struct fact_field fact_fields[] = {
	{ "release", FIELD_STRING, AT(facts.kernel.release), SIZE(facts.kernel.release) },
	{ "version", FIELD_STRING, AT(facts.kernel.version), SIZE(facts.kernel.version) },
	{ "host", FIELD_STRING, AT(facts.kernel.host), SIZE(facts.kernel.host) },
	{ "boot-id", FIELD_STRING, AT(facts.kernel.boot_id), SIZE(facts.kernel.boot_id) },
	{ "_stext", FIELD_HEX, AT(facts.stext), 0 },
	{ "_etext", FIELD_HEX, AT(facts.etext), 0 },
	{ "digits", FIELD_DECIMAL, AT(facts.address_digits), 16 },
	{ "step", FIELD_DECIMAL, AT(facts.step), UINT32_C(1) << 31 },
	{ "buckets", FIELD_DECIMAL, AT(facts.buckets), UINT32_MAX },
	{ "period-ns", FIELD_DECIMAL, AT(facts.period_ns), 1000000000 },
	{ "longest-period-ns", FIELD_DECIMAL, AT(facts.longest_period_ns), 1000000000 },
	{ "start-ms", FIELD_TIME, AT(start.wall_ms), 0 },
	{ "end-ms", FIELD_TIME, AT(end.wall_ms), 0 },
	{ "start-uptime-ms", FIELD_TIME, AT(start.uptime_ms), 0 },
	{ "end-uptime-ms", FIELD_TIME, AT(end.uptime_ms), 0 },
	{ "boot-time", FIELD_TIME, AT(end.boot_time), 0 },
	{ "counted-ms", FIELD_DECIMAL, AT(counters.duration_ms), 0 },
	{ "duration-ms", FIELD_DECIMAL, AT(facts.duration_ms), 0 },
	{ "lost", FIELD_DECIMAL, AT(facts.lost), 0 },
	{ "throttled", FIELD_DECIMAL, AT(facts.throttled), 0 },
	{ "own-ms", FIELD_DECIMAL, AT(facts.own_ms), 0 },
	{ "late-ms", FIELD_DECIMAL, AT(facts.late_ms), 0 },
	{ "overrun-ms", FIELD_DECIMAL, AT(facts.overrun_ms), 0 },
	{ "skew-ms", FIELD_DECIMAL, AT(counters.skew_ms), 0 },
	{ "inputs", FIELD_DECIMAL, AT(facts.inputs), 0 },
	{ "forced", FIELD_DECIMAL, AT(facts.forced), 1 },
	{ "only-shares", FIELD_DECIMAL, AT(facts.has_only_shares), 1 },
	{ "callers", FIELD_DECIMAL, AT(facts.wants_chains), 1 },
	{ "only-charges", FIELD_DECIMAL, AT(facts.has_only_charges), 1 },
	{ NULL, FIELD_STRING, 0, 0 },
};
