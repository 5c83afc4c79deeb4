/* kticks annotate. */
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/suggest.h"
#include "cli/load.h"
#include "commands/commands.h"
#include "pages/pages.h"
#include "symbols/naming.h"

struct annotations {
	struct annotation *list;
	size_t count;
};

/* ip_rcv_core also finds ip_rcv_core.isra.0 and ip_rcv_core.cold. */
static bool is_called(const char *name, const char *wanted)
{
	struct bare_name bare = bare_name(name);

	return equal(name, wanted) ||
	       (bare.length == strlen(wanted) && starts_with(bare.text, wanted));
}

static bool is_alias(const struct symbols *symbols, const struct function *function,
		     const char *wanted)
{
	const struct symtab *table = function_is_in_module(function)
					     ? symbols_find_module(symbols, function->module)
					     : &symbols->kernel;

	for (size_t i = table ? symtab_rank(table, function->address) : 0;
	     i-- > 0 && table->symbols[i].address == function->address;)
		if (is_called(symtab_name(table, i), wanted))
			return true;
	return false;
}

static void collect(struct annotations *found, const struct loaded *loaded, const struct view *view,
		    const char *wanted)
{
	const struct profile *profile = &loaded->profile;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];

		if (function->ticks > 0 && (is_called(function->name, wanted) ||
					    is_alias(&loaded->symbols, function, wanted))) {
			found->list = grow(found->list, found->count, sizeof *found->list);
			annotate(&found->list[found->count], profile, view, i);
			found->count += found->list[found->count].ticks > 0;
		}
	}
}

static bool offer_names(struct suggestions *near, const struct symtab *table)
{
	bool exists = false;

	for (size_t i = 0; i < table->count; i++) {
		const char *name = symtab_name(table, i);

		exists |= is_called(name, near->typed);
		if (table->symbols[i].kind == SYMBOL_CODE && !padded_function(name))
			suggestions_offer(near, name);
	}
	return exists;
}

/* A function without ticks is an answer; a name that nothing has is a failure. */
static bool explain_absence(struct run *run, const struct loaded *loaded, struct tally *notes)
{
	const struct symbols *symbols = &loaded->symbols;
	struct suggestions near = { .typed = run->words[0] };
	bool exists = false;
	char *phrase;

	for (size_t i = 0; i < loaded->profile.function_count; i++) {
		exists |= is_called(loaded->profile.functions[i].name, near.typed);
		suggestions_offer(&near, loaded->profile.functions[i].name);
	}
	exists |= offer_names(&near, &symbols->kernel);
	for (size_t i = 0; i < symbols_module_count(symbols); i++)
		exists |= offer_names(&near, symbols->modules[i]);
	if (exists) {
		tally_printf(notes, "%s has no ticks here.%s", near.typed,
			     sees_into_modules(&loaded->profile.facts)
				     ? ""
				     : " If it is in a module, use --source sampler.");
		return true;
	}
	if (warnings_have(&loaded->profile.warnings, WARNING_PACKED)) {
		tally_printf(
			notes,
			"%s has no row here. If it had ticks, packing joined them with others.",
			near.typed);
		return true;
	}
	phrase = suggestions_phrase(&near, "");
	error_set(&run->error, "no function is called %s%s%s", near.typed,
		  symbols_have_kernel(symbols)
			  ? ""
			  : " here (a snapshot knows only the functions that had ticks)",
		  phrase);
	free(phrase);
	return false;
}

/* Every file that -m names, directly or by its folder. */
struct map_files {
	struct tally named, in_folders;
};

static void list_files(struct map_files *files, const struct given_maps *maps)
{
	for (size_t i = 0; i < maps->count; i++) {
		struct placement placement;
		char *path = split_map_argument(maps->arguments[i], &placement);

		if (is_folder(path))
			list_map_files(&files->in_folders, path, IGNORED);
		else
			tally_intern(&files->named, path);
		free(path);
	}
}

static void add_code(struct annotation *annotation, const struct profile *profile,
		     const struct map_files *files, struct tally *notes)
{
	bool done = false;

	for (size_t i = 0; i < files->named.count && !done; i++)
		done = annotate_from_elf(annotation, profile, tally_string(&files->named, i),
					 notes);
	for (size_t i = 0; i < files->in_folders.count && !done; i++) {
		const char *path = tally_string(&files->in_folders, i);
		char *module = module_name_of_file(path);

		/* A folder may hold thousands, so there the file's name must match. */
		if (same_module_name(module, annotation->function->module) &&
		    !ends_with(path, ".o"))
			done = annotate_from_elf(annotation, profile, path, notes);
		free(module);
	}
	if (!done && files->named.count + files->in_folders.count > 0 && notes->count == 0)
		tally_printf(notes,
			     "For instructions and source lines, give -m the ELF file of %s.",
			     annotation->function->module);
}

static bool show(struct run *run, const struct loaded *loaded)
{
	const struct profile *profile = &loaded->profile;
	struct annotations found = { 0 };
	struct map_files files = { 0 };
	struct document document = start_document(run);
	bool ok;

	collect(&found, loaded, &document.view, run->words[0]);
	ok = found.count > 0 || explain_absence(run, loaded, &document.notes);
	list_files(&files, &run->options.maps);
	for (size_t i = 0; i < found.count; i++)
		add_code(&found.list[i], profile, &files, &document.notes);
	page_annotations(&document, profile, found.list, found.count);
	ok = ok && emit(run, &document);
	document_deinit(&document);
	for (size_t i = 0; i < found.count; i++)
		annotation_deinit(&found.list[i]);
	free(found.list);
	tally_deinit(&files.named);
	tally_deinit(&files.in_folders);
	return ok;
}

/* With a snapshot, nothing else would open the files of -m until they were quietly passed over. */
static bool check_operands(struct run *run)
{
	bool ok = true;

	if (run->word_count == 2 && path_exists(run->words[0]) && !path_exists(run->words[1]) &&
	    !equal(run->words[1], "-"))
		return misuse(run, "the function comes first: kticks annotate %s %s", run->words[1],
			      run->words[0]);
	for (size_t i = 0; ok && i < run->options.maps.count; i++) {
		struct placement placement;
		char *path = split_map_argument(run->options.maps.arguments[i], &placement);

		ok = path_exists(path) || equal(path, "-") || fail_errno(&run->error, path, "open");
		free(path);
	}
	return ok;
}

bool command_annotate(struct run *run)
{
	/* Drop unneeded labels, or a long log's sum would have to give up offsets to fit. */
	struct loaded loaded = { DETAIL_SYMBOLS,
				 .profile.forgets_labels = !view_needs(&run->options.view) };
	bool ok =
		check_operands(run) && load_what(run, run->words + 1, run->word_count - 1, &loaded);

	if (ok && loaded.profile.facts.etext == 0 && loaded.profile.nameless_count == 0)
		ok = fail(
			&run->error,
			source_can(loaded.profile.facts.source, IS_LISTING)
				? "a listing has no addresses; annotate needs a recording by kticks"
				: "a sum of several kernels' profiles keeps no addresses; annotate "
				  "one of its inputs");
	ok = ok && show(run, &loaded);
	loaded_deinit(&loaded);
	return ok;
}
