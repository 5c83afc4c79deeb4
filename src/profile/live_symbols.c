#include "profile/live_symbols.h"

#include <stdlib.h>

#include "base/memory.h"
#include "profile/attribute.h"
#include "profile/delta.h"
#include "system/kernel_files.h"

/* Trampolines come and go unannounced, but reading kallsyms is too dear to do often. */
#define RETRY_MS 60000

void live_symbols_deinit(struct live_symbols *live)
{
	symbols_deinit(&live->symbols);
	tally_deinit(&live->changed);
	free(live->module_list);
	live->module_list = NULL;
}

static bool follows_programs(const struct live_symbols *live)
{
	return source_can(live->reading->samples.source, IS_EXACT) &&
	       is_live_root(live->search.root);
}

static void read_programs(struct live_symbols *live)
{
	if (follows_programs(live)) {
		bpf_census_take(&live->programs);
		bpf_programs_read(&live->symbols);
	}
}

struct own_time live_symbols_time(const struct live_symbols *live)
{
	return live->is_reading ? own_time_between(live->spent, own_time()) : live->spent;
}

static bool search(struct live_symbols *live, struct symbols *symbols,
		   const struct reading *reading, struct error *error)
{
	bool ok;

	live->spent = own_time_between(live->spent, own_time());
	live->is_reading = true;
	input_set_attendant(&live->attendant);
	ok = symbols_search(symbols, &live->search, reading, NULL, error);
	input_set_attendant(NULL);
	live->spent = live_symbols_time(live);
	live->is_reading = false;
	return ok;
}

bool live_symbols_read(struct live_symbols *live, struct error *error)
{
	const char *list = live->reading->counters.texts[COUNTER_MODULES];

	live->module_list = list ? copy_string(list) : NULL;
	if (!search(live, &live->symbols, live->reading, error))
		return false;
	read_programs(live);
	return true;
}

static void forget_changed_modules(struct live_symbols *live)
{
	for (size_t i = 0; i < live->changed.count; i++) {
		struct symtab *table =
			symbols_find_module(&live->symbols, tally_string(&live->changed, i));

		if (table) {
			struct symtab old = *table;

			*table = (struct symtab){ .module = copy_string(old.module) };
			symtab_deinit(&old);
		}
	}
	symbols_lay_out(&live->symbols);
}

/* If the symbols can no longer be read, those of what has not changed are still right. */
static void read_again(struct live_symbols *live)
{
	struct reading now = *live->reading;
	struct symbols fresh = { 0 };

	now.counters.texts[COUNTER_MODULES] = live->module_list;
	live->search.maps.lenient = true;
	if (search(live, &fresh, &now, IGNORED)) {
		symbols_deinit(&live->symbols);
		live->symbols = fresh;
	} else {
		symbols_deinit(&fresh);
		forget_changed_modules(live);
	}
	read_programs(live);
}

static bool has_home(const struct symbols *symbols, uint64_t address)
{
	return symbols_locate(symbols, &address, &(struct range){ 0 });
}

/* What is in no known code stays behind: it may be in code that has only just come. */
static void name_known_code(struct live_symbols *live, struct samples *unnamed)
{
	const struct area *area = samples_find_area(unnamed, NULL);
	struct samples known = { .source = unnamed->source, .width = 1 }, rest = known;

	if (!area)
		return;
	for (size_t i = 0; i < area->count; i++) {
		struct sample sample = samples_get(unnamed, area, i);

		samples_add(has_home(&live->symbols, sample.address) ? &known : &rest, &sample);
	}
	profile_attribute(live->window, &known, &live->symbols);
	samples_clear(unnamed);
	samples_move(unnamed, &rest);
	samples_deinit(&known);
}

static bool have_modules_changed(struct live_symbols *live)
{
	bool has_changed;
	char *list;

	counter_fetch(COUNTER_MODULES, live->search.root, &list, IGNORED);
	if (!list)
		return false;
	has_changed = find_changed_modules(&live->changed, live->module_list, list);
	free(live->module_list);
	live->module_list = list;
	return has_changed;
}

void live_symbols_follow(struct live_symbols *live, struct samples *unnamed)
{
	bool modules_changed = have_modules_changed(live);
	enum bpf_change programs =
		follows_programs(live) ? bpf_census_take(&live->programs) : BPF_SAME;

	/* Now, since what comes next may get the addresses of what has left. */
	if (modules_changed || programs == BPF_SOME_LEFT)
		name_known_code(live, unnamed);
	if (modules_changed)
		read_again(live);
	else if (programs != BPF_SAME)
		read_programs(live);
}

static bool has_homeless_samples(const struct symbols *symbols, const struct samples *samples)
{
	const struct area *area = samples_find_area(samples, NULL);

	for (size_t i = 0; area && i < area->count && !kernel_is_nameless(symbols); i++)
		if (!has_home(symbols, samples_get(samples, area, i).address))
			return true;
	return false;
}

void live_symbols_name(struct live_symbols *live, struct samples *unnamed)
{
	live_symbols_follow(live, unnamed);
	if ((!live->retried_ms || steady_ms() - live->retried_ms >= RETRY_MS) &&
	    has_homeless_samples(&live->symbols, unnamed)) {
		read_again(live);
		live->retried_ms = steady_ms();
	}
	if (samples_find_area(unnamed, NULL)) {
		profile_attribute(live->window, unnamed, &live->symbols);
		samples_clear(unnamed);
	}
}
