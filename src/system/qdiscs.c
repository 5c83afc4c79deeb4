#include "system/qdiscs.h"

#include <net/if.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "system/kernel_files.h"

enum { GET_QDISC = 38, GET_CLASS = 42, GET_FILTER = 46 };
/* TCA_KIND and so on. These statistics are the oldest form, which every kernel still gives. */
enum { KIND = 1, OPTIONS = 2, STATISTICS = 3 };
enum { PACKETS_AT = 8, DROPS_AT = 12, OVERLIMITS_AT = 16, QUEUED_AT = 28, QUEUED_BYTES_AT = 32 };
enum { ACTION_KIND = 1, ACTION_OPTIONS = 2 };

#define ROOT_PARENT 0xffffffffU
#define INGRESS_PARENT 0xfffffff1U
#define INGRESS_FILTERS 0xfffffff2U
#define EGRESS_FILTERS 0xfffffff3U

/* tcmsg. */
struct place {
	uint32_t family, interface, handle, parent, info;
};

/* Where the options of each kind have its rate. Above 32 bits, an attribute of its own has it. */
static const struct {
	char kind[7];
	uint8_t skipped, attribute, offset, wide_attribute;
} rates[] = {
	{ "tbf", 0, 1, 8, 4 },     /* TCA_TBF_PARMS */
	{ "htb", 0, 1, 20, 7 },    /* the ceiling in TCA_HTB_PARMS */
	{ "hfsc", 0, 3, 8, 0 },    /* m2 in TCA_HFSC_USC */
	{ "cake", 0, 0, 0, 2 },    /* TCA_CAKE_BASE_RATE64 */
	{ "fq", 0, 7, 0, 0 },      /* TCA_FQ_FLOW_MAX_RATE */
	{ "netem", 24, 6, 0, 8 },  /* TCA_NETEM_RATE, after a struct */
	{ "police", 0, 1, 28, 8 }, /* TCA_POLICE_TBF */
};

static uint64_t rate_in(struct bytes options, const char *kind)
{
	for (size_t i = 0; i < COUNT_OF(rates); i++) {
		struct bytes run = bytes_after(options, rates[i].skipped);
		uint64_t rate = word_at(attribute_in(run, rates[i].attribute), rates[i].offset);

		if (equal(kind, rates[i].kind))
			return rate % UINT32_MAX
				       ? rate
				       : number_in_attribute(run, rates[i].wide_attribute);
	}
	return 0;
}

static void take_lower(uint64_t *lowest, uint64_t rate)
{
	*lowest = rate && (!*lowest || rate < *lowest) ? rate : *lowest;
}

/* Each classifier numbers its options in its own way, so all are searched for a list of actions. */
void read_filter(void *lowest, struct bytes message)
{
	const size_t policer_bytes = 56, policer_bytes_in_2_4 = 44;
	struct bytes options = attribute_in(bytes_after(message, sizeof(struct place)), OPTIONS),
		     option, action;

	while (next_attribute(&options, &option) >= 0) {
		size_t length = attribute_in(option, 1).length;
		bool has_actions = false;

		for (struct bytes run = option; next_attribute(&run, &action) >= 0;) {
			struct bytes kind = attribute_in(action, ACTION_KIND);

			has_actions |= kind.length > 0;
			if (kind.length == sizeof "police" &&
			    memcmp(kind.start, "police", kind.length) == 0)
				take_lower(lowest,
					   rate_in(attribute_in(action, ACTION_OPTIONS), "police"));
		}
		/* The old syntax makes a policer that is no action. */
		if (!has_actions && (length == policer_bytes || length == policer_bytes_in_2_4))
			take_lower(lowest, rate_in(option, "police"));
	}
}

static void dump(uint16_t type, uint32_t link, uint32_t parent, netlink_reader *read, void *context)
{
	struct place place = { .interface = link, .parent = parent };

	netlink_ask(&(struct netlink_request){ ROUTING, type, true, &place, sizeof place }, read,
		    context);
}

/* hfsc lists itself among its classes. Taken for a qdisc, that would be asked for them again. */
static void read_class(void *grid, struct bytes message)
{
	if (word_at(message, offsetof(struct place, handle)) & 0xffff)
		read_qdisc(grid, message);
}

/* Before Linux 2.4.28 and 2.6.9 every qdisc looks like the root. The real one sent the most. */
static void keep_busiest(struct grid *grid, const char *label, const uint64_t *numbers,
			 char *description)
{
	struct grid_row *rival = grid_find(grid, label);

	if (rival && numbers[QDISC_PACKETS] >= rival->values[QDISC_PACKETS]) {
		memcpy(rival->values, numbers, QDISC_COLUMNS * sizeof *numbers);
		free(rival->description);
		rival->description = description;
	} else {
		grid_add_numbers(grid, label, numbers, QDISC_COLUMNS, description);
	}
}

void read_qdisc(void *grid, struct bytes message)
{
	struct place place = { 0, word_at(message, 4), word_at(message, 8), word_at(message, 12),
			       0 };
	struct bytes run = bytes_after(message, sizeof place), name = attribute_in(run, KIND);
	struct bytes statistics = attribute_in(run, STATISTICS);
	uint64_t numbers[] = { word_at(statistics, PACKETS_AT), word_at(statistics, DROPS_AT),
			       word_at(statistics, OVERLIMITS_AT), number_of(statistics) };
	char kind[IF_NAMESIZE] = "", interface[IF_NAMESIZE], *label;
	uint32_t major = place.handle >> 16, minor = place.handle & 0xffff;
	uint64_t rate;

	if (name.start)
		memcpy(kind, name.start, (size_t)min_u64(name.length, sizeof kind - 1));
	if (equal(kind, "noqueue") || !if_indextoname(place.interface, interface))
		return;
	/* Old kernels give no parent for a root or an ingress. */
	if (!place.parent)
		place.parent = equal(kind, "ingress") ? INGRESS_PARENT : ROOT_PARENT;
	rate = rate_in(attribute_in(run, OPTIONS), kind);
	if (place.parent == INGRESS_PARENT) {
		dump(GET_FILTER, place.interface, INGRESS_FILTERS, read_filter, &rate);
		dump(GET_FILTER, place.interface, EGRESS_FILTERS, read_filter, &rate);
	}
	label = minor ? format_string("%s/%" PRIx32 ":%" PRIx32, interface, major, minor)
		      : format_string("%s/%" PRIx32, interface, place.parent);
	keep_busiest(grid, label, numbers,
		     format_string("%s %" PRIu32 " %" PRIu32 " %" PRIu64 " %" PRIx32, kind,
				   word_at(statistics, QUEUED_AT),
				   word_at(statistics, QUEUED_BYTES_AT), rate, major));
	free(label);
	/* The classes of other kinds have no rates, and may be a thousand flows. */
	if (major && !minor && matches_any("htb hfsc", kind))
		dump(GET_CLASS, place.interface, place.handle, read_class, grid);
}

void gather_qdiscs(struct grid *grid, const char *root, const struct counters *before)
{
	(void)before;
	if (!is_live_root(root))
		return;
	grid_add_number(grid, PRESENCE_ROW, 0, NULL);
	dump(GET_QDISC, 0, 0, read_qdisc, grid);
}
