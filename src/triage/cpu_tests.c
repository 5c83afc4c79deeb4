#include "triage/cpu_tests.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "triage/interrupts.h"

/* Per second. */
enum { FEW_PACKETS = 200, BUSY_LINE = 1000, STORM = 20000, CERTAIN_STORM = 100000 };
/* Of the interrupts or the softirq time, for "all". */
enum { NEARLY_ALL_PERCENT = 90 };
/* Not even the slowest router takes this long over a packet. */
enum { LONGEST_PACKET_US = 2500 };
/* Nothing but a full CPU keeps a program waiting this long. */
enum { STARVED_MS = 1000 };

static uint64_t all_packets(const struct traffic *traffic)
{
	return traffic->packets + grid_column_sum(traffic->interfaces, TX_PACKETS);
}

bool storm_is_from_interface(const struct diagnosis *diagnosis, const struct finding *finding)
{
	return tally_find_string(&diagnosis->traffic->interfaces->labels, finding->details[0]) !=
	       NOT_FOUND;
}

bool test_storm(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t packets = all_packets(traffic), most = 0;
	size_t worst = 0;
	const char *devices;
	char *first;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (may_be_network_interrupt(traffic, row) &&
		    grid_row_sum(traffic->interrupts, row) > most) {
			most = grid_row_sum(traffic->interrupts, row);
			worst = row;
		}
	}
	/* A busy card may interrupt this often, but has several packets each time. */
	if (!is_at_least_per_second(diagnosis, most, STORM) ||
	    !(most / 2 > packets || diagnosis->busiest.irq >= 300 ||
	      (is_at_least_per_second(diagnosis, most, CERTAIN_STORM) && most > packets / 4)))
		return false;
	devices = interrupt_devices(traffic->interrupts, worst);
	first = copy_bytes(devices, strcspn(devices, "-, "));
	set_detail(finding, 0, first);
	free(first);
	text_printf(&finding->title, "Interrupt storm on line %s",
		    tally_string(&traffic->interrupts->labels, worst));
	text_printf(&finding->evidence, "%s/s from %s, for %s packets/s",
		    rate_of(diagnosis, most).text, devices, rate_of(diagnosis, packets).text);
	return true;
}

/* Those that come with every tick count only if there is no other. */
static size_t commonest_softirq(const struct grid *softirqs, const char *cpu)
{
	size_t column = tally_find_string(&softirqs->cpus, cpu), best = NOT_FOUND;
	uint64_t most = 0;

	for (size_t row = 0; row < softirqs->labels.count; row++) {
		uint64_t runs =
			grid_value(softirqs, row, column) /
			(matches_any("TIMER SCHED RCU", tally_string(&softirqs->labels, row)) ? 10
											      : 1);

		if (runs > most) {
			most = runs;
			best = row;
		}
	}
	return best;
}

bool test_softirq_without_traffic(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t packets = all_packets(traffic);

	for (size_t row = 0;
	     row < traffic->cpus->labels.count && traffic->interfaces->labels.count > 0; row++) {
		const char *cpu = tally_string(&traffic->cpus->labels, row);
		unsigned softirq = cpu_load_of(&traffic->cpus->rows[row]).softirq;
		size_t kind = commonest_softirq(traffic->softirqs, cpu);

		/* Tenths of a percent of a millisecond are microseconds. */
		if (softirq < LOADED ||
		    is_at_least_per_second(diagnosis, packets + diagnosis->ledger->lost,
					   FEW_PACKETS) ||
		    scale(traffic->duration_ms, softirq, max_u64(packets, 1)) < LONGEST_PACKET_US)
			continue;
		finding->weight += whole_percent(softirq);
		set_detail(finding, 0, cpu);
		text_printf(&finding->title, "CPU%s spins in softirqs with almost no traffic", cpu);
		text_printf(&finding->evidence, "%u%% of its time, for %s packets/s",
			    whole_percent(softirq), rate_of(diagnosis, packets).text);
		if (kind != NOT_FOUND)
			text_printf(&finding->evidence, "; %s runs most often",
				    tally_string(&traffic->softirqs->labels, kind));
		add_hottest(
			&finding->evidence, diagnosis->profile,
			(struct view){ .filters[BY_CPU] = diagnosis->profile->label_sets.sets.count
								  ? cpu
								  : NULL });
		return true;
	}
	return false;
}

/* The percent of the device interrupts that went to a CPU, or 0 if there were few. */
static unsigned interrupt_share(const struct diagnosis *diagnosis, const char *cpu)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t column = tally_find_string(&traffic->interrupts->cpus, cpu);
	uint64_t own = 0, all = 0;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (may_be_network_interrupt(traffic, row)) {
			own += grid_value(traffic->interrupts, row, column);
			all += grid_row_sum(traffic->interrupts, row);
		}
	}
	return is_at_least_per_second(diagnosis, all, BUSY_LINE) ? percent_of(own, all) : 0;
}

bool has_traffic_to_spread(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return is_at_least_per_second(diagnosis, diagnosis->traffic->packets, BUSY_LINE);
}

/* RPS moves only the work of receiving. The kernel must have it, and it must not be on yet. */
bool rps_would_help(const struct diagnosis *diagnosis, const struct finding *finding)
{
	const char *interface = finding->details[0];
	struct digits mask;

	if (!interface || !finding->details[1] || !has_traffic_to_spread(diagnosis, finding) ||
	    diagnosis->busiest.softirq < LOADED)
		return false;
	mask = link_word(diagnosis->traffic, interface, LINK_RPS_CPUS);
	return link_number(diagnosis->traffic, interface, LINK_MTU) == 0 ||
	       mask.text[strspn(mask.text, "0,")] == '\0';
}

static void set_rps_details(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t interface = busiest_interface(traffic, RX_PACKETS);
	uint32_t others = 0;
	char mask[9];

	for (size_t row = 0; row < traffic->cpus->labels.count; row++) {
		const char *label = tally_string(&traffic->cpus->labels, row);
		uint64_t cpu;

		if (parse_decimal(label, &cpu) && cpu < 32 && !equal(label, diagnosis->busiest_cpu))
			others |= UINT32_C(1) << cpu;
	}
	snprintf(mask, sizeof mask, "%" PRIx32, others);
	if (interface != NOT_FOUND && others != 0) {
		set_detail(finding, 0, tally_string(&traffic->interfaces->labels, interface));
		set_detail(finding, 1, mask);
	}
}

bool test_balance(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *cpus = diagnosis->traffic->cpus;
	const struct cpu_load *hot = &diagnosis->busiest;
	uint64_t others = 0, handling = 0;
	unsigned share;
	bool by_interrupts;

	if (cpus->labels.count < 2 || hot->busy < SATURATED || hot->kernel < LOADED)
		return false;
	for (size_t row = 0; row < cpus->labels.count; row++) {
		others += cpu_load_of(&cpus->rows[row]).busy;
		handling += cpu_load_of(&cpus->rows[row]).softirq;
	}
	others = (others - hot->busy) / (cpus->labels.count - 1);
	share = interrupt_share(diagnosis, diagnosis->busiest_cpu);
	by_interrupts = share >= NEARLY_ALL_PERCENT;
	share = by_interrupts ? share : percent_of(hot->softirq, handling);
	if (others > MOSTLY_IDLE ||
	    (!by_interrupts && (hot->irq + hot->softirq < 300 || share <= 50)))
		return false;
	set_rps_details(diagnosis, finding);
	text_printf(&finding->title, "CPU%s takes %s the %s while others idle",
		    diagnosis->busiest_cpu,
		    share == 100                  ? "all"
		    : share >= NEARLY_ALL_PERCENT ? "nearly all"
						  : "most of",
		    by_interrupts ? "interrupts" : "softirqs");
	text_printf(&finding->evidence, "%u%% busy against %u%%", whole_percent(hot->busy),
		    whole_percent((unsigned)others));
	return true;
}

bool has_named_ticks(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return diagnosis->profile->total > 0 &&
	       !profile_find_nameless_part(diagnosis->profile, KERNEL_MODULE);
}

/* The other ways to fill a CPU have their findings before this is tried. */
bool test_saturated(const struct diagnosis *diagnosis, struct finding *finding)
{
	return diagnosis->busiest.busy >= SATURATED && describe_busiest(diagnosis, finding);
}

/* A window also runs long when kticks is stopped, but no CPU is busy for that time then. */
static bool was_kept_from_running(const struct diagnosis *diagnosis)
{
	const struct facts *facts = &diagnosis->profile->facts;
	uint64_t busy_ms = scale(diagnosis->traffic->duration_ms, diagnosis->busiest.busy, 1000);
	uint64_t delay_ms = facts->late_ms + (busy_ms >= facts->overrun_ms ? facts->overrun_ms : 0);

	return delay_ms >= STARVED_MS &&
	       (facts->inputs <= 1 || delay_ms >= facts->duration_ms / 10);
}

bool test_no_time(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct facts *facts = &diagnosis->profile->facts;

	if (!diagnosis->busiest.known || diagnosis->busiest.busy >= SATURATED ||
	    !was_kept_from_running(diagnosis))
		return false;
	text_printf(&finding->evidence,
		    "it waited %s s, so the window may have missed the load; in it, ",
		    fixed_point(scale(facts->late_ms + facts->overrun_ms, 1, 100), 1).text);
	return describe_busiest(diagnosis, finding);
}

bool test_not_cpu(const struct diagnosis *diagnosis, struct finding *finding)
{
	return diagnosis->busiest.known && diagnosis->busiest.busy < SATURATED &&
	       !was_kept_from_running(diagnosis) && describe_busiest(diagnosis, finding);
}

bool test_unknown_load(const struct diagnosis *diagnosis, struct finding *finding)
{
	text_add(&finding->evidence,
		 source_can(diagnosis->profile->facts.source, IS_LISTING)
			 ? "a listing does not tell it, and no one thing leads this one"
			 : "/proc/stat is missing, or shows no time passing");
	return !diagnosis->busiest.known;
}
