#include "analysis/dimensions.h"

#include <string.h>

#include "base/parse.h"
#include "sources/processes.h"
#include "symbols/naming.h"
#include "system/cpus.h"

static const char *function_name(const struct function *function)
{
	return function->name;
}

const char *module_label(const struct function *function)
{
	return function_is_outside(function) ? function->name : function->module;
}

const char *subsystem_label(const struct function *function)
{
	return function_is_outside(function) ? function->name : function->subsystem;
}

static const char *cpu_label(const struct labels *labels)
{
	return labels->values[LABEL_CPU];
}

static bool is_in_cpu_list(const char *list, const char *label)
{
	uint64_t cpu;

	return parse_decimal(label, &cpu) && cpu_list_has(list, cpu);
}

static const char *check_cpu_list(const char *list)
{
	return is_cpu_list(list) ? NULL : "a list such as 0,2-3";
}

static const char *process_label(const struct labels *labels)
{
	if (!is_bystander(labels))
		return labels->values[LABEL_PROCESS];
	return equal(labels->values[LABEL_CONTEXT], CONTEXT_IRQ) ? "[irq]" : "[softirq]";
}

/* The kernel keeps only the start of a long name. */
static bool process_name_matches(const char *wanted, const char *label)
{
	return strlen(label) == PROCESS_NAME_BYTES - 1 ? starts_with(wanted, label)
						       : equal(wanted, label);
}

static const char *context_label(const struct labels *labels)
{
	return labels->values[LABEL_CONTEXT];
}

static const char *reason_label(const struct labels *labels)
{
	return labels->values[LABEL_REASON];
}

const struct dimension dimensions[DIMENSION_COUNT] = {
	[BY_FUNCTION] = { .name = "function",
			  .heading = "FUNCTION",
			  .of_function = function_name,
			  .is_open_ended = true },
	[BY_MODULE] = { .name = "module",
			.heading = "MODULE",
			.of_function = module_label,
			.filter_value = "NAME",
			.matches = same_module_name },
	[BY_SUBSYSTEM] = { .name = "subsystem",
			   .heading = "SUBSYSTEM",
			   .of_function = subsystem_label,
			   .filter_value = "NAME",
			   .matches = equal },
	[BY_CPU] = { .name = "cpu",
		     .heading = "CPU",
		     .of_labels = cpu_label,
		     .label = LABEL_CPU,
		     .filter_value = "LIST",
		     .matches = is_in_cpu_list,
		     .check_filter = check_cpu_list },
	[BY_PROCESS] = { .name = "process",
			 .heading = "PROCESS",
			 .of_labels = process_label,
			 .label = LABEL_PROCESS,
			 .needs_context = true,
			 .is_open_ended = true,
			 .filter_value = "NAME",
			 .matches = process_name_matches },
	[BY_CONTEXT] = { .name = "context",
			 .heading = "CONTEXT",
			 .of_labels = context_label,
			 .label = LABEL_CONTEXT,
			 .needs_context = true,
			 .filter_value = "NAME",
			 .matches = equal },
	[BY_REASON] = { .name = "reason",
			.heading = "REASON",
			.of_labels = reason_label,
			.label = LABEL_REASON,
			.filter_value = "NAME",
			.matches = equal },
};

const char *label_of(enum dimension_id by, const struct profile *profile, const struct spot *spot)
{
	const char *label;

	if (dimensions[by].of_function)
		return dimensions[by].of_function(&profile->functions[spot->function]);
	label = dimensions[by].of_labels(profile_labels(profile, spot));
	return label ? label : UNKNOWN_LABEL;
}

void add_function_label(struct text *text, const struct function *function)
{
	text_add(text, function->name);
	if (function_is_in_module(function) && function->module != function->name)
		text_printf(text, " [%s]", function->module);
}
