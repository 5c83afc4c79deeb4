#include "profile/delta.h"

#include "base/parse.h"
#include "symbols/map.h"

/* btime is worked out from the clock on every read, so it wanders a little. */
#define BOOT_TIME_SLACK 2

static bool differ(const char *a, const char *b)
{
	return a[0] && b[0] && !equal(a, b);
}

static bool is_known_to_be_same_boot(const struct reading *newer, const struct reading *older)
{
	uint64_t a = newer->when.boot_time, b = older->when.boot_time;

	return (newer->kernel.boot_id[0] && equal(newer->kernel.boot_id, older->kernel.boot_id)) ||
	       (a && b && distance_between(a, b) <= BOOT_TIME_SLACK);
}

/* Positive if the first time is later, negative if earlier, and 0 if either is unknown. */
static int order_of(uint64_t now, uint64_t then)
{
	return now && then ? compare_u64(now, then) : 0;
}

static const char *mismatch(const struct reading *newer, const struct reading *older, bool force)
{
	if (differ(newer->kernel.version, older->kernel.version) ||
	    differ(newer->kernel.release, older->kernel.release))
		return "they are from different kernels (NEW is another kernel than OLD)";
	if (differ(newer->kernel.boot_id, older->kernel.boot_id))
		return "there was a reboot between them, or they are from two machines (the boot "
		       "ids differ)";
	if (!force && newer->when.boot_time && older->when.boot_time &&
	    !is_known_to_be_same_boot(newer, older))
		return "there was a reboot between them (the boot times differ; if the clock was "
		       "only set, use --force)";
	if (newer->samples.source && older->samples.source &&
	    samples_image(&newer->samples)->places != samples_image(&older->samples)->places)
		return "the buffers differ in size: one is cut off, or is from another kernel or "
		       "shift";
	if (newer->kernel.mode && older->kernel.mode && newer->kernel.mode != older->kernel.mode)
		return "they count different things, so there was a reboot between them";
	return NULL;
}

bool delta_check(const struct reading *newer, const struct reading *older, bool force,
		 struct error *error)
{
	const char *cause = mismatch(newer, older, force);
	const char *advice =
		cause ? "use 'kticks compare' to set them side by side" : "the order is OLD NEW";

	if (!cause && order_of(newer->when.uptime_ms, older->when.uptime_ms) < 0)
		cause = is_known_to_be_same_boot(newer, older)
				? "the uptime fell, so the arguments are swapped"
				: "the uptime fell, so the arguments are swapped or there was a "
				  "reboot";
	return !cause || fail(error, "cannot subtract %s from %s: %s; %s", older->path, newer->path,
			      cause, advice);
}

static bool explain_fall(const struct reading *newer, const struct reading *older, size_t fallen,
			 struct error *error)
{
	const char *cause = "there was a reset or a reboot between them, or the arguments are "
			    "swapped; the order is OLD NEW";
	int order = order_of(newer->when.uptime_ms, older->when.uptime_ms);

	if (order == 0)
		order = order_of(newer->when.wall_ms, older->when.wall_ms);
	if (newer->kind == READING_LIVE)
		return fail(error,
			    "%zu buckets fell: the buffer was reset during the window; "
			    "measure again",
			    fallen);
	if (is_known_to_be_same_boot(newer, older))
		cause = order > 0 ? "the buffer was reset between them; report NEW alone for the "
				    "ticks since then"
			: order < 0
				? "the arguments are swapped; the order is OLD NEW"
				: "the buffer was reset between them, or the arguments are swapped";
	return fail(error, "cannot subtract %s from %s: %zu bucket%s fell, so %s", older->path,
		    newer->path, fallen, fallen == 1 ? "" : "s", cause);
}

static bool add_missing(struct tally *changed, const struct symbols *from, const struct symbols *in)
{
	bool is_any = false;

	for (size_t i = 0; i < symbols_module_count(from); i++) {
		const struct symtab *module = from->modules[i];
		const struct symtab *other = symbols_find_module(in, module->module);

		if (!other || other->start != module->start)
			is_any = tally_intern(changed, module->module);
	}
	return is_any;
}

bool find_changed_modules(struct tally *changed, const char *older_list, const char *newer_list)
{
	struct symbols older = { 0 }, newer = { 0 };
	bool is_any;

	if (!older_list || !newer_list || equal(older_list, newer_list))
		return false;
	module_list_parse(&older, older_list);
	module_list_parse(&newer, newer_list);
	is_any = add_missing(changed, &older, &newer);
	is_any |= add_missing(changed, &newer, &older);
	symbols_deinit(&older);
	symbols_deinit(&newer);
	return is_any;
}

/* A module's buffer is made when it loads, so a reloaded one counts from 0. */
static void subtract_modules(struct samples *window, const struct reading *newer,
			     const struct reading *older, struct tally *changed)
{
	static const struct area none;

	find_changed_modules(changed, older->counters.texts[COUNTER_MODULES],
			     newer->counters.texts[COUNTER_MODULES]);
	for (size_t i = 0; i < older->samples.area_count; i++) {
		const struct area *then = &older->samples.areas[i];
		const struct area *now = samples_find_area(&newer->samples, then->module);

		if (!now || (now->places && then->places && now->places != then->places))
			tally_intern(changed, then->module);
	}
	for (size_t i = 0; i < newer->samples.area_count; i++) {
		const struct area *now = &newer->samples.areas[i];
		const struct area *then = samples_find_area(&older->samples, now->module);

		if (!then || tally_find_string(changed, now->module) != NOT_FOUND)
			then = &none;
		if (!equal(now->module, KERNEL_MODULE) &&
		    area_subtract(samples_area(window, now->module), now, then) > 0)
			tally_intern(changed, now->module);
	}
}

bool delta_subtract(struct samples *window, const struct reading *newer,
		    const struct reading *older, struct warnings *warnings, struct error *error)
{
	size_t fallen =
		area_subtract(samples_area(window, KERNEL_MODULE), samples_image(&newer->samples),
			      samples_image(&older->samples));
	struct tally changed = { 0 };

	window->width = newer->samples.width;
	if (newer->samples.has_module_buffers && !older->samples.has_module_buffers)
		add_warning(warnings, WARNING_NO_MODULE_BUFFERS, older->path);
	if (newer->samples.has_module_buffers)
		subtract_modules(window, newer, older, &changed);
	/* A reset clears the modules' buffers too, which is then no sign of a reload. */
	for (size_t i = 0; fallen == 0 && i < changed.count; i++)
		add_warning(warnings, WARNING_MODULE_RESTARTED, tally_string(&changed, i));
	tally_deinit(&changed);
	return fallen == 0 || explain_fall(newer, older, fallen, error);
}
