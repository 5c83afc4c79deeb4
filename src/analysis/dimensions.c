#include "analysis/dimensions.h"

#include "symbols/naming.h"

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

const struct dimension dimensions[DIMENSION_COUNT] = {
	[BY_FUNCTION] = { .name = "function", .heading = "FUNCTION", .of_function = function_name },
	[BY_MODULE] = { .name = "module",
			.heading = "MODULE",
			.of_function = module_label,
			.filter_value = "NAME",
			.filter_help = "keep one module; vmlinux is the kernel image",
			.matches = same_module_name },
	[BY_SUBSYSTEM] = { .name = "subsystem",
			   .heading = "SUBSYSTEM",
			   .of_function = subsystem_label },
};

const char *label_of(enum dimension_id by, const struct profile *profile, const struct spot *spot)
{
	return dimensions[by].of_function(&profile->functions[spot->function]);
}

void add_function_label(struct text *text, const struct function *function)
{
	text_add(text, function->name);
	if (function_is_in_module(function))
		text_printf(text, " [%s]", function->module);
}
